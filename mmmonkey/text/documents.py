"""Cutting text into documents, a batch at a time."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import AnyStr, NamedTuple
from unicodedata import normalize

import numpy as np
import regex

from ..errors import InputError
from ..support.arrays import Array
from ..wording import option
from . import batch
from ._tidying import line_bounds
from .batch import RECORD_COST, Batch
from .characters import CARRIAGE_RETURN, LINE_FEED
from .drafts import Draft
from .originals.cutting import with_given
from .rules import BYTE_ORDER_MARK, CURLY_APOSTROPHES, INVISIBLE, LIKE_APOSTROPHES, WHITE, Rules
from .tidying import tidy_all
from .traits import Traits

RUNS_PER_BATCH = 64  # of lines; a character that is hard to tidy slows only its own run
IS_INK = np.array([not bytes([byte]).isspace() for byte in range(256)])

AWAY_FROM_SIGMA = r"(?<![Σ\p{Case_Ignorable}])(?![Σ\p{Case_Ignorable}])"


class Record(NamedTuple):
    text: bytes
    given: bytes  # before tidying
    line: int
    metadata: bytes = b""


def text_batches(blocks: Iterable[str], rules: Rules, source: str) -> Iterator[Draft]:
    """A file's text, given in blocks that may end anywhere."""

    def make(piece: str, continued: bool, unfinished: bool) -> list[Batch]:
        text = _tidy_piece(piece, rules)
        if not unfinished:
            text = without_line_end(text) if rules.verbatim else text.decode().rstrip().encode()
        given = piece.encode(errors="replace")
        return _cut_piece(text, given, rules, source, continued, unfinished)

    rest = filter(None, blocks)
    first = next(rest, "").removeprefix(BYTE_ORDER_MARK)
    pieces = _pieces(chain([first], rest), _last_safe_cut(rules))
    for number, (piece, unfinished) in enumerate(pieces):
        draft = partial(make, piece, number > 0, unfinished)
        yield from [draft] if suits_a_thread(piece) else draft()


def byte_batches(blocks: Iterable[bytes], rules: Rules, source: str) -> Iterator[Draft]:
    cut = rb"(?r)(?<=[\s\S])" if rules.documents == "file" else rb"(?r)(?<=\S)"
    for number, (piece, unfinished) in enumerate(_pieces(blocks, regex.compile(cut))):
        yield partial(_cut_piece, piece, piece, rules, source, number > 0, unfinished)


def without_line_end(text: bytes) -> bytes:
    """A file's last one is never text."""
    return text.removesuffix(b"\n").removesuffix(b"\r")


def suits_a_thread(text: str) -> bool:
    """A short text is not worth passing on, and several long ones would take too much memory."""
    return batch.BATCH_SIZE // RUNS_PER_BATCH <= len(text) <= 4 * batch.BATCH_SIZE


def _tidy_piece(piece: str, rules: Rules) -> bytes:
    def by_rules(text: str, _: int = 0) -> bytes:
        return rules.apply(text).encode(errors="replace")

    if not suits_a_thread(piece):
        return by_rules(piece)
    text = piece.encode(errors="surrogatepass")
    bounds = line_bounds(text, batch.BATCH_SIZE // RUNS_PER_BATCH)
    return b"".join(tidy_all(text, bounds, rules, by_rules, are_documents=False))


def tidy_record(text: str, rules: Rules, errors: str, source: object, line: int) -> bytes:
    if not rules.traits.is_raw:
        text = rules.apply(text.removeprefix(BYTE_ORDER_MARK))
    try:
        return (text if rules.verbatim else text.rstrip()).encode()
    except UnicodeEncodeError:
        if errors == "replace":
            return tidy_record(regex.sub(r"\p{Cs}", "\ufffd", text), rules, errors, source, line)
        raise half_a_pair(source, line) from None


def half_a_pair(source: object, line: int) -> InputError:
    return InputError(
        f"{source}, line {line:,}, holds half of a surrogate pair, which is not text;"
        " let it through with " + option("errors", "replace") + "."
    )


def record_of(
    text: str, rules: Rules, errors: str, source: object, line: int, metadata: bytes = b""
) -> Record:
    tidied = tidy_record(text, rules, errors, source, line)
    return Record(tidied, text.encode(errors="surrogatepass"), line, metadata)


def record_batches(records: Iterable[Record], rules: Rules, source: str) -> Iterator[Batch]:
    def weigh(record: Record) -> int:
        return len(record.given) + len(record.metadata) + RECORD_COST

    for some in batch.in_groups(records, weigh, batch.BATCH_SIZE):
        texts, given, lines, metadata = zip(*some, strict=True)
        yield cut_records(texts, given, np.array(lines), metadata, rules, source)


def _last_safe_cut(rules: Rules) -> "regex.Pattern[str]":
    """Finds a place where tidying and tokenizing each side alone changes nothing."""
    inside = rf"(?![{INVISIBLE}])(?=\p{{NFC_QC=Y}})(?=\p{{ccc=0}})"
    inside += _inside_a_run(rules.traits)
    if rules.lowercase and rules.traits.is_subword:
        inside += AWAY_FROM_SIGMA  # its lower case depends on its neighbours
    if later := "".join(glyph[1:] for glyph in rules.glyphs):
        letters = "".join(set(later + normalize("NFD", later)))
        inside += f"(?!(?i:[{regex.escape(letters, special_only=False)}]))"
    after_ink = rf"(?<=[^\s\x1c-\x1f{INVISIBLE}\p{{GCB=Prepend}}])"
    return regex.compile(f"(?r){after_ink}(?:(?={WHITE})|{inside})")


def _inside_a_run(traits: Traits) -> str:
    """Where else than before white space a unit lets its text be cut."""
    if not traits.is_scanned:
        return ""
    if traits.is_letter:
        return r"(?<=\p{GCB=Other})(?<!\p{InCB=Linker})(?=\p{GCB=Other})"
    if traits.is_prose:
        apostrophes = "'" + CURLY_APOSTROPHES + LIKE_APOSTROPHES
        return rf"(?:(?![\w{apostrophes}\p{{GCB=Extend}}])|(?=\p{{Han}})(?=\p{{L}}))"
    return "(?!)"


def _pieces(
    blocks: Iterable[AnyStr], cut: "regex.Pattern[AnyStr]"
) -> Iterator[tuple[AnyStr, bool]]:
    """Each piece, and whether another follows."""
    held: list[AnyStr] = []
    for block in blocks:
        if held and (found := cut.search(held[-1])):
            last = held.pop()
            yield last[:0].join(chain(held, [last[: found.start()]])), True
            held = [last[found.start() :]]
        held.append(block)
    if held:
        yield held[0][:0].join(held), False


def _cut_piece(
    piece: bytes, given: bytes, rules: Rules, source: str, continued: bool, unfinished: bool
) -> list[Batch]:
    data = np.frombuffer(piece, np.uint8)
    if rules.cuts_at == "file":
        starts, ends, lines = np.array([[0], [len(data)], [0]])
        passes = 0
    else:
        starts, ends, lines = _spans(data, rules, continued)
        passes = int(np.count_nonzero(data == LINE_FEED))
    whole = Batch(data, starts, ends, lines + 1, source, unfinished, passes=passes)
    whole = with_given(whole, np.zeros(1, np.int64), np.zeros_like(starts), [given], rules)
    return [whole._replace(counts_lines=_counts_lines(rules))]


def cut_records(
    texts: Sequence[bytes],
    given: Sequence[bytes],
    lines: Array,
    metadata: Sequence[bytes],
    rules: Rules,
    source: str,
) -> Batch:
    joined, owners = _cut_texts(texts, given, rules, source)
    labels: Sequence[bytes] = metadata if any(metadata) else []
    if labels and rules.cuts_at != "file":
        labels = [metadata[owner] for owner in owners.tolist()]
    return joined._replace(lines=lines[owners], metadata=labels, skipped=texts.count(b""))


def cut_files(
    texts: Sequence[bytes], given: Sequence[bytes], names: Sequence[str], rules: Rules
) -> Batch:
    """Each text is a whole file's."""
    joined, owners = _cut_texts(texts, given, rules, names[0])
    lines = joined.lines
    if rules.cuts_at != "file":
        lines = lines - np.cumsum([0, *(text.count(b"\n") + 2 for text in texts)])[owners]
    sources = [names[owner] for owner in owners.tolist()]
    return joined._replace(lines=lines, counts_lines=_counts_lines(rules), sources=sources)


def _cut_texts(
    texts: Sequence[bytes], given: Sequence[bytes], rules: Rules, source: str
) -> tuple[Batch, Array]:
    """The texts, with blank lines between them; and the number of the text that has each span."""
    data = np.frombuffer(b"\n\n".join(texts), np.uint8)
    lengths = np.fromiter(map(len, texts), np.int64)
    firsts = np.cumsum(lengths + 2) - 2 - lengths
    if rules.cuts_at == "file":
        starts, ends, lines = firsts, firsts + lengths, np.zeros_like(firsts)
    else:
        starts, ends, lines = _spans(data, rules, continued=False)
    whole = Batch(data, starts, ends, lines + 1, source)
    owners = firsts.searchsorted(starts, "right") - 1
    return with_given(whole, firsts, owners, given, rules), owners


def _counts_lines(rules: Rules) -> bool:
    return rules.cuts_at in ("file", "paragraph")


def _spans(data: Array, rules: Rules, continued: bool) -> tuple[Array, Array, Array]:
    """The starts, ends and first lines (from 0) of the lines, paragraphs or words."""
    if rules.cuts_at == "space":
        gaps = np.flatnonzero(~IS_INK[data])
        lines = np.append(0, np.cumsum(data[gaps] == LINE_FEED))
        return np.append(0, gaps + 1), np.append(gaps, len(data)), lines
    breaks = np.flatnonzero(data == LINE_FEED)
    starts, ends = np.append(0, breaks + 1), np.append(breaks, len(data))
    if not rules.traits.is_raw:
        ends[:-1] -= (breaks > 0) & (data[breaks - 1] == CARRIAGE_RETURN)
    if rules.documents == "line":
        return starts, ends, np.arange(len(starts))
    inked = np.logical_or.reduceat(np.append(IS_INK[data], False), starts)
    inked[0] |= continued  # a piece ends on ink, so the line that it cuts has some
    first, after = np.flatnonzero(np.diff(inked, prepend=False, append=False)).reshape(-1, 2).T
    return starts[first], ends[after - 1], first
