"""Reading an index as a build's input: its tokens and documents are turned back into batches."""

import os
from collections.abc import Callable, Iterator
from itertools import count, groupby, islice, repeat

import numpy as np

from ..storage.index_file import IndexFile
from ..storage.labels import LabelReader
from ..storage.outline import read_outline
from ..storage.schema import PAGE_SUMS
from ..suffixes.compact.compact_sections import open_compact
from ..support._pages import Checked
from ..support.arrays import Array
from ..support.failures import Stored, parsing
from ..support.threads import slices
from ..text import batch
from ..text.batch import Batch, Given
from ..text.originals.stored_text import Originals, originals_in
from ..text.rules import Rules
from ..text.units import Codec, codec_for

DOCUMENTS_AT_ONCE = 1024


def rules_of(file: IndexFile) -> Rules:
    return Rules.of(file.settings, file.path)


def index_batches(
    file: IndexFile,
    advance: Callable[[int], None],
    words: Array | None = None,
    latest: Rules | None = None,
    threads: int = 1,
) -> Iterator[Batch]:
    """Yield the documents of an index file as batches.

    Its suffix array may be damaged, since it can be sorted again, but the rest must be intact. A
    compact file's tokens are decoded from its rows, whose pages are checked as they are read.
    `words` holds the bytes to write in place of each symbol. The tokens are updated to the edition
    of the `latest` rules.
    """
    file.check_sections(
        [s for s in file.directory.sections if not s.part and s.name != PAGE_SUMS], 1
    )
    with parsing(file.path, "its documents"):
        batches = _batches(file, advance, words, latest, threads)
        for first in islice(batches, 1):
            yield first if words is not None else _opening(first, file)
        yield from batches if words is not None else (b._replace(outline=()) for b in batches)


def _opening(first: Batch, file: IndexFile) -> Batch:
    """Attach the file's outline to its first batch, and its path, for reuse of its rows."""

    def outline() -> Iterator[tuple[bytes, bytes]]:
        with parsing(file.path, "its outline"):
            yield from read_outline(file.arrays(scan=True)[0])

    return first._replace(opens_index=file.path, outline=outline())


def _batches(
    file: IndexFile,
    advance: Callable[[int], None],
    words: Array | None,
    latest: Rules | None,
    threads: int,
) -> Iterator[Batch]:
    """Yield batches that hold whole documents of one source, or a piece of one long document.

    A run is the documents in `range(first, last)`. Only a run of one document is ever cut into
    pieces, so each piece has a span for each of its run's documents. The labels are read in step
    with `first`.
    """
    arrays, rules = file.arrays(scan=True)[0], rules_of(file)
    rules.check_stored()
    checked = Stored({name: Checked(array) for name, array in arrays.items()})
    if file.is_compact:
        _, stand_ins = open_compact(file.arrays(scan=True), file.pages(scan=True), threads)
        arrays, checked = Stored(arrays | stand_ins), Stored(checked | stand_ins)
    codec = codec_for(rules, checked, file.settings.symbols, file.path)
    originals = originals_in(checked, codec) if words is None else None
    tokens, starts, lines = (arrays[n] for n in ("tokens", "document_starts", "document_lines"))
    if len(lines) != len(starts) - 1:
        raise ValueError("they do not each have a line")
    sources, metadata = (
        map(LabelReader(arrays, name).label, count()) for name in ("sources", "metadata")
    )
    newer = rules.in_edition_of(latest or rules)
    retidy = newer != rules and not rules.traits.is_numeric
    breaks, first = arrays.get("line_breaks", starts[:0]), 0
    while first < len(lines):
        fitting = int(starts.searchsorted(np.add(starts[first], batch.BATCH_SIZE))) - 1 - first
        for source, same in groupby(islice(sources, min(max(fitting, 1), DOCUMENTS_AT_ONCE))):
            last = first + len(list(same))
            labels = list(islice(metadata, last - first))
            run = range(len(tokens))[starts[first] : int(starts[last]) - 1]
            has_lines = len(_between(breaks, int(starts[first]), int(starts[last]))) > 0
            for piece in slices(len(run), batch.BATCH_SIZE):
                symbols = tokens[run[piece].start : run[piece].stop]
                spans = _spans(symbols, codec, words)
                if len(spans[1]) != last - first or spans[0].min(initial=0) < 0:
                    raise ValueError("they do not fit its tokens")
                unfinished = piece.stop < len(run)
                origin = int(starts[first]) + piece.start
                # A line may end after a document's last token, at the position of its closing 0.
                stop = origin + len(symbols) + (0 if unfinished else 1)
                within = _between(breaks, origin, stop)
                if len(within) and not origin <= within.min() <= within.max() < stop:
                    raise ValueError("its line breaks are out of order")
                some = Batch(
                    *spans,
                    lines[first:last].astype(np.uint64),
                    os.fsdecode(source),
                    unfinished,
                    labels,
                    is_spaced=words is None and rules.traits.is_prose,
                    breaks=within.astype(np.int64) - origin,
                    given=_given(originals, origin, stop, last - first) if originals else None,
                )
                yield _retidied(some, symbols, codec, newer, has_lines) if retidy else some
                advance(len(symbols) * file.size // len(tokens))
            first = last


def _between(breaks: Array, start: int, stop: int) -> Array:
    # Searching for values of another dtype would make NumPy convert all the breaks.
    low, high = breaks.searchsorted(np.array([start, stop], breaks.dtype))
    return breaks[low:high]


def _bounds(symbols: Array) -> tuple[Array, Array]:
    """Return the start and the end of each document among the symbols."""
    ends = np.append(np.flatnonzero(symbols == 0), len(symbols))
    return np.append(0, ends[:-1] + 1), ends


def _spans(symbols: Array, codec: Codec, words: Array | None) -> tuple[Array, Array, Array]:
    """Decode symbols to text or ids, and return them as a batch's data, starts and ends."""
    starts, ends = _bounds(symbols)
    if words is None and codec.rules.traits.takes_ids:
        ids = np.append(codec.sort_keys(symbols), 0)
        ids[ends] = 0
        return ids, starts, ends
    runs = (symbols[start:end] for start, end in zip(starts, ends, strict=True))
    texts = [codec.utf8(run) if words is None else b" ".join(words[run]) for run in runs]
    return Given.of(texts)[:3]


def _given(originals: Originals, start: int, stop: int, spans: int) -> Given:
    texts = originals.speller().texts(start, stop)
    if len(texts) != spans:
        raise ValueError("their text does not fit their tokens")
    lacking = [span for span, text in enumerate(texts) if text is None]
    return Given.of([text or b"" for text in texts])._replace(lacking=lacking)


def _retidied(some: Batch, symbols: Array, codec: Codec, rules: Rules, has_lines: bool) -> Batch:
    """Apply newer text rules. Line ends are put back into the text, as the tokens may change."""
    breaks, given = some.breaks, some.given
    # With words as tokens, only the original text shows which had no space between them.
    originals = given.texts() if given and rules.traits.is_prose else repeat(b"")
    if not rules.gap:  # a line end is a token, or is part of one
        breaks = breaks[breaks > 0] if rules.spaces == "collapse" else breaks[:0]
    texts = []
    for start, end, original in zip(*_bounds(symbols), originals, strict=False):
        inside = breaks[breaks.searchsorted(start) : breaks.searchsorted(end, "right")]
        text = b"\n".join(map(codec.utf8, np.split(symbols[start:end], inside - start))).decode()
        if rules.traits.is_prose:  # older rules split a word in three at a soft hyphen
            text = text.replace(" \u00ad ", "")
        texts.append(rules.apply(original.decode() or text).encode())
    data, starts, ends, _ = Given.of(texts)
    some = some._replace(data=data, starts=starts, ends=ends, is_spaced=False)
    return some._replace(counts_lines=has_lines, breaks=breaks[:0])
