"""Writing a Kneser-Ney model as an ARPA file, for speech and translation decoders."""

import re
from array import array
from collections.abc import Iterator
from contextlib import closing
from math import log10
from pathlib import Path

import numpy as np

from ..errors import DamagedIndexError
from ..index import Index, reader_of
from ..index.readers.context_tree import plain_tree
from ..storage.compressed_output import opens_unpacked_with, replacing_packed
from ..storage.output_guard import FileKind, check_output
from ..support.arrays import Array
from ..support.spool import Scratch
from ..support.threads import in_parallel, slices, thread_count
from ..text.units import Codec, TextOrIds
from ._arpa import ArpaLines, Walk
from .kneser_ney import KneserNey

OPENING = b"\\data\\\n"
# Words that are special to KenLM, pocketsphinx or Kaldi, with any number of leading backslashes.
RESERVED = re.compile(r"\\*(<(s|/s|UNK|eps)>|#[0-9]+|#nonterm.*)")
UNKNOWN = "<unk>"  # if the corpus has this word, it is taken as the decoder's unknown word
# Characters that end a word or a line for some decoder, and text that looks like their escapes.
UNSAFE = re.compile(r"[\s\0-\x1f\x7f-\x9f]|<(?=U\+[0-9A-F]{4}>)")
STEP = 1 << 16
MODEL = FileKind("an ARPA model", (".arpa",), opens_unpacked_with(rb"\s*\\data\\\r?\n"), packs=True)


def write_arpa(index: Index, target: Path, order: int | None, threads: int | None) -> list[int]:
    sources = reader_of(index).file_paths
    check_output(target, MODEL, sources)
    model = KneserNey(index, order, threads=threads)
    counts = model.statistics.histogram[1 : model.depth + 1].sum(axis=1).tolist()
    counts[0] += 1 if _own_unknown(index) else 2  # <s>, and <unk>
    if model.depth == 1:  # KenLM reads no model of order 1
        counts.append(0)
    with replacing_packed(target, MODEL, sources) as out:
        for piece in _pieces(model, counts, target.resolve().parent, thread_count(threads)):
            out.write(piece)
    return list(counts)


def arpa_words(index: Index, text: TextOrIds) -> list[str]:
    """Return the text's tokens as `export` spells them in an ARPA file."""
    codec = reader_of(index).codec
    symbols = np.asarray(codec.encode_document(text))
    words = _words(codec, symbols)
    return [word if symbol else UNKNOWN for word, symbol in zip(words, symbols, strict=True)]


def escaped_words(index: Index) -> list[str]:
    """List the corpus's words that decoders reserve, which the file escapes with a backslash."""
    traits = index.reader.rules.traits
    if not traits.is_scanned or traits.is_small or traits.is_prose:  # these units split such words
        return []
    return list(filter(index.count, ("<s>", "</s>", "<UNK>", "<eps>", "#0")))


def _own_unknown(index: Index) -> int:
    """Return the symbol of the corpus's own `<unk>`, or 0 if it has none."""
    codec = index.reader.codec
    if codec.rules.traits.is_numeric or len(symbols := codec.encode(UNKNOWN)) != 1:
        return 0
    return symbols[0]


def _words(codec: Codec, symbols: Array) -> list[str]:
    """Spell tokens, unambiguously escaping any that a decoder would misread."""
    if codec.rules.traits.is_numeric:
        return list(map(str, codec.sort_keys(symbols).tolist()))
    words = (UNSAFE.sub(_code_point, word) for word in codec.spell(symbols))
    return ["\\" + word if RESERVED.fullmatch(word) else word for word in words]


def _code_point(found: re.Match[str]) -> str:
    return f"<U+{ord(found[0]):04X}>"


def _pieces(
    model: KneserNey, counts: list[int], folder: Path, threads: int
) -> Iterator[bytes | memoryview]:
    reader = model.index.reader
    with closing(Scratch(folder)) as scratch:
        spellings, lengths = scratch.spool(np.uint8), [np.array([0, 4])]
        spellings.append(np.frombuffer(b"</s>", np.uint8))
        for some in slices(plain_tree(reader).symbols, STEP):
            symbols = np.arange(some.start, some.stop) + 1
            words = [word.encode() for word in _words(reader.codec, symbols)]
            spellings.append(np.frombuffer(b"".join(words), np.uint8))
            lengths.append(np.fromiter(map(len, words), np.int64))
        widths = np.concatenate(lengths)
        vocabulary = spellings.mapped(), widths.cumsum().astype(np.uint64), int(widths.max())

        own_unknown = _own_unknown(model.index)

        def speller(anchored: bool) -> ArpaLines:
            return ArpaLines(model.smoothing, anchored, *vocabulary, own_unknown)

        def lines(stretch: tuple[bool, Array, int]) -> list[Array]:
            anchored, grams, old = stretch
            return speller(anchored).of(grams, old)

        sections = [scratch.spool(np.uint8) for _ in counts]
        unknown = model.predictor().after(array("I", [0]), 0, False)
        start = speller(True).start_weight()
        if not (unknown > 0 and start > 0):
            raise DamagedIndexError(reader.name, "its rows do not fit its tokens")
        marks = "" if own_unknown else f"{log10(unknown):.7f}\t{UNKNOWN}\n"
        marks += f"-99\t<s>\t{log10(start):.7f}\n"
        sections[0].append(np.frombuffer(marks.encode(), np.uint8))
        for each_order in in_parallel(lines, _stretches(model), threads):
            for section, text in zip(sections, each_order, strict=False):
                section.append(text)

        yield OPENING + b"".join(b"ngram %d=%d\n" % pair for pair in enumerate(counts, 1))
        for order, section in enumerate(sections, 1):
            yield b"\n\\%d-grams:\n" % order
            yield from (text.data for text in section.drain())
        yield b"\n\\end\\\n"


def _stretches(model: KneserNey) -> Iterator[tuple[bool, Array, int]]:
    """Yield batches of n-grams. The walk is cheap, so one thread does it for all the others."""
    for anchored in False, True:
        walk = Walk(model.smoothing, anchored)
        while stretch := walk.take(STEP):
            yield anchored, *stretch
