"""Splitting text into documents, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, AnyStr, NamedTuple
from unicodedata import normalize

import numpy as np
import regex

from ..errors import BudgetError, InputError
from ..messages import option
from ..support.arrays import Array
from . import batch
from ._characters import count_line_feeds
from ._tidy_table import line_bounds
from .batch import BLANK_LINE, RECORD_COST, Batch, Given, Records
from .batch_drafts import Draft
from .characters import CARRIAGE_RETURN, LINE_FEED
from .originals.given_spans import as_lines, with_given
from .rules import BYTE_ORDER_MARK, CURLY_APOSTROPHES, INVISIBLE, LIKE_APOSTROPHES, WHITE, Rules
from .tidy_table import tidy_all
from .traits import Traits

RUNS_PER_BATCH = 64  # runs of lines; a character that is hard to tidy slows only its own run
IS_INK = np.array([not bytes([byte]).isspace() for byte in range(256)])

AWAY_FROM_SIGMA = r"(?<![Σ\p{Case_Ignorable}])(?![Σ\p{Case_Ignorable}])"


# Patterns for the places where a text can be cut without splitting a document.
BETWEEN_DOCUMENTS = {
    "file": r"(?!)",
    "paragraph": r"(?r)(?<=\n[ \t\r]*\n)",
    "line": r"(?r)(?<=\n)",
    "space": r"(?r)(?<=[ \n])",
}


class Record(NamedTuple):
    given: bytes  # its text, before tidying
    line: int
    metadata: bytes = b""
    shape: bytes = b""
    raw: Any = None
    text: bytes | None = None  # if it has been tidied already


class Labels(NamedTuple):
    """The columns of a group of records, other than their text."""

    header: bytes
    lines: Array
    metadata: Sequence[bytes]
    shapes: Sequence[bytes]
    raw: Sequence[Any] = ()

    def at(self, starts: Array, ends: Array, owners: Array) -> Records:
        columns = starts, ends, owners, self.lines, self.shapes, self.metadata
        return Records(self.header, *columns, raw=self.raw)


class TextFile(NamedTuple):
    source: str
    header: bytes
    shape: bytes = b""
    # If set, no document is split between batches, and none may have more characters than this.
    longest: int | None = None


def text_batches(blocks: Iterable[str], rules: Rules, file: TextFile) -> Iterator[Draft]:
    """Yield drafts of a file's text, given without a byte-order mark, in arbitrary blocks."""

    def make(piece: str, place: _Place) -> list[Batch]:
        text = _tidy_piece(piece, rules)
        if not place.unfinished:
            text = without_line_end(text) if rules.verbatim else text.decode().rstrip().encode()
        return _cut_piece(text, piece.encode(errors="replace"), rules, file, place)

    cut = regex.compile(BETWEEN_DOCUMENTS[rules.cuts_at]) if file.longest else _last_safe_cut(rules)
    for piece, place in _placed(filter(None, blocks), "", cut, file):
        draft = partial(make, piece, place)
        yield from [draft] if suits_a_thread(piece) else draft()


def byte_batches(blocks: Iterable[bytes], rules: Rules, file: TextFile) -> Iterator[Draft]:
    cut = rb"(?r)(?<=[\s\S])" if rules.documents == "file" else rb"(?r)(?<=\S)"
    if file.longest:
        cut = BETWEEN_DOCUMENTS[rules.documents].encode()
    for piece, place in _placed(blocks, b"", regex.compile(cut), file):
        yield partial(_cut_piece, piece, piece, rules, file, place)


def too_long(source: object, longest: int) -> BudgetError:
    return BudgetError(
        f"{source} has a document of over {longest:,} characters, which is too long to hold whole;"
        f" raise {option('memory')}, or cut it up with {option('documents')}."
    )


def without_line_end(text: bytes) -> bytes:
    """Remove a file's final line ending, which never counts as text."""
    return text.removesuffix(b"\n").removesuffix(b"\r")


def suits_a_thread(text: str | bytes) -> bool:
    """Return whether a text is of the right size to hand to another thread.

    A short one is not worth the overhead, and several long ones would take too much memory.
    """
    return batch.BATCH_SIZE // RUNS_PER_BATCH <= len(text) <= 4 * batch.BATCH_SIZE


def in_larger_blocks(blocks: Iterable[bytes], room: int) -> Iterator[bytes]:
    """Join blocks into larger ones, which are still small enough for `suits_a_thread`."""
    size = min(room, 3 * batch.BATCH_SIZE) // batch.BATCH_SIZE * batch.BATCH_SIZE
    return map(b"".join, batch.in_groups(blocks, len, size))


def _tidy_piece(piece: str, rules: Rules) -> bytes:
    def by_rules(text: str, _: int = 0) -> bytes:
        return rules.apply(text).encode(errors="replace")

    if not suits_a_thread(piece):
        return by_rules(piece)
    bounds = line_bounds(text := utf8_of(piece), batch.BATCH_SIZE // RUNS_PER_BATCH)
    runs = Given(np.frombuffer(text, np.uint8), bounds[:-1], bounds[1:])
    return tidy_all(runs, rules, by_rules, are_documents=False).data.tobytes()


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
        f"{source}, line {line:,}, holds half of a surrogate pair, which is not text; let it"
        f" through with {option('errors', 'replace')}."
    )


def utf8_of(text: str) -> bytes:
    """Encode a text as UTF-8, letting lone surrogates through for tidying to report."""
    return text.encode(errors="surrogatepass")


def record_drafts(
    records: Iterable[Record], rules: Rules, name: str, header: bytes, errors: str, source: object
) -> Iterator[Callable[[], list[Batch]]]:
    """Group records into drafts. `name` is stored in the index, and `source` is for messages."""

    def weigh(record: Record) -> int:
        return len(record.given) + len(record.metadata) + RECORD_COST

    def make(some: list[Record]) -> list[Batch]:
        return [record_batch(some, rules, name, header, errors, source)]

    return (partial(make, some) for some in batch.in_groups(records, weigh, batch.BATCH_SIZE))


def record_batch(
    records: list[Record], rules: Rules, name: str, header: bytes, errors: str, source: object
) -> Batch:
    texts, lines, *rest, done = zip(*records, strict=True)
    given, labels = as_lines(texts), Labels(header, np.array(lines), *rest)
    is_done = np.array([text is not None for text in done])
    waiting = given._replace(ends=np.where(is_done, given.starts, given.ends))
    tidied = tidy_records(waiting, labels.lines, rules, errors, source)
    if any(done):
        pairs = zip(done, tidied.texts(), strict=True)
        tidied = Given.of([old or new for old, new in pairs], BLANK_LINE)
    return cut_records(tidied, given, labels, rules, name)


def tidy_records(given: Given, lines: Array, rules: Rules, errors: str, source: object) -> Given:
    """Apply `tidy_record` to each span, mostly without holding the GIL."""

    def by_rules(text: str, record: int) -> bytes:
        return tidy_record(text, rules, errors, source, int(lines[record]))

    return tidy_all(given, rules, by_rules, are_documents=True)


def _last_safe_cut(rules: Rules) -> "regex.Pattern[str]":
    """Return a pattern for the last place where a cut changes neither tidying nor tokenizing."""
    inside = rf"(?![{INVISIBLE}])(?=\p{{NFC_QC=Y}})(?=\p{{ccc=0}})"
    inside += _inside_a_run(rules.traits)
    if rules.lowercase and rules.traits.is_subword:
        inside += AWAY_FROM_SIGMA  # sigma's lower case depends on its neighbours
    if later := "".join(glyph[1:] for glyph in rules.glyphs):
        letters = "".join(set(later + normalize("NFD", later)))
        inside += f"(?!(?i:[{regex.escape(letters, special_only=False)}]))"
    after_ink = rf"(?<=[^\s\x1c-\x1f{INVISIBLE}\p{{GCB=Prepend}}])"
    return regex.compile(f"(?r){after_ink}(?:(?={WHITE})|{inside})")


def _inside_a_run(traits: Traits) -> str:
    """Return a pattern for where a unit's text may be cut, other than before white space."""
    if not traits.is_scanned:
        return ""
    if traits.is_letter:
        return r"(?<=\p{GCB=Other})(?<!\p{InCB=Linker})(?=\p{GCB=Other})"
    if traits.is_prose:
        apostrophes = "'" + CURLY_APOSTROPHES + LIKE_APOSTROPHES
        joining = rf"[\w{apostrophes}\p{{GCB=Extend}}\p{{GCB=RI}}\p{{GCB=Prepend}}]"
        return rf"(?<!\u200d)(?:(?!{joining})|(?=\p{{Han}})(?=\p{{L}}))"
    return "(?!)"


class _Place(NamedTuple):
    """Where a piece of text lies in its file."""

    is_first: bool
    continued: bool  # its first document began in the piece before
    unfinished: bool
    line: int = 1


def _placed(
    blocks: Iterable[AnyStr], empty: AnyStr, cut: "regex.Pattern[AnyStr]", file: TextFile
) -> Iterator[tuple[AnyStr, _Place]]:
    line = 1
    for number, (piece, has_more) in enumerate(_pieces(blocks, empty, cut, file)):
        if file.longest:
            yield piece, _Place(not number, False, False, line)
            line += count_line_feeds(piece)
        else:
            yield piece, _Place(not number, number > 0, has_more)


def _pieces(
    blocks: Iterable[AnyStr], empty: AnyStr, cut: "regex.Pattern[AnyStr]", file: TextFile
) -> Iterator[tuple[AnyStr, bool]]:
    """Regroup blocks into pieces that end at a `cut`. Yield each, and whether another follows."""
    held: list[AnyStr] = []
    size = 0
    for block in blocks:
        if held and (found := cut.search(held[-1])):
            last = held.pop()
            yield empty.join(chain(held, [last[: found.start()]])), True
            held, size = [last[found.start() :]], len(last) - found.start()
        if file.longest and size > file.longest:
            raise too_long(file.source, file.longest)
        held.append(block)
        size += len(block)
    yield empty.join(held), False


def _cut_piece(
    piece: bytes, given: bytes, rules: Rules, file: TextFile, place: _Place
) -> list[Batch]:
    data = np.frombuffer(piece, np.uint8)
    if rules.cuts_at == "file":
        starts, ends, lines = np.array([[0], [len(data)], [0]])
        passes = 0
    else:
        starts, ends, lines = _spans(data, rules, place.continued)
        passes = int(np.count_nonzero(data == LINE_FEED))
    whole = Batch(data, starts, ends, lines + place.line, file.source, place.unfinished)
    owners = np.zeros_like(starts)
    whole, first, end = with_given(whole, np.zeros(1, np.int64), owners, as_lines([given]), rules)
    labels = Labels(file.header, np.array([place.line]), [b""], [file.shape])
    records = labels.at(first, end, owners)._replace(is_continued=not place.is_first)
    return [whole._replace(passes=passes, counts_lines=_counts_lines(rules), records=records)]


def cut_records(texts: Given, given: Given, labels: Labels, rules: Rules, source: str) -> Batch:
    """Split records into documents. `texts` comes from `tidy_all`, and `given` from `as_lines`."""
    joined, records = _cut_texts(texts, given, labels, rules, source)
    metadata: Sequence[bytes] = labels.metadata if any(labels.metadata) else []
    if metadata and rules.cuts_at != "file":
        metadata = [metadata[owner] for owner in records.owners.tolist()]
    return joined._replace(
        lines=labels.lines[records.owners],
        metadata=metadata,
        skipped=int(np.count_nonzero(texts.starts == texts.ends)),
        records=records,
    )


def cut_files(
    texts: Sequence[bytes], given: Sequence[bytes], files: Sequence[TextFile], rules: Rules
) -> Batch:
    """Split the texts of several whole files into one batch of documents."""
    names, headers, shapes, _ = zip(*files, strict=True)
    labels = Labels(headers[0], np.ones(len(names), np.int64), [b""] * len(names), shapes)
    joined, records = _cut_texts(
        Given.of(texts, BLANK_LINE), as_lines(given), labels, rules, names[0]
    )
    lines = joined.lines
    if rules.cuts_at != "file":
        lines = lines - np.cumsum([0, *(text.count(b"\n") + 2 for text in texts)])[records.owners]
    return joined._replace(
        lines=lines,
        counts_lines=_counts_lines(rules),
        sources=[names[owner] for owner in records.owners.tolist()],
        records=records._replace(sources=names),
    )


def _cut_texts(
    texts: Given, given: Given, labels: Labels, rules: Rules, source: str
) -> tuple[Batch, Records]:
    data, firsts, lasts, _ = texts
    if rules.cuts_at == "file":
        starts, ends, lines = firsts, lasts, np.zeros_like(firsts)
    else:
        starts, ends, lines = _spans(data, rules, continued=False)
    whole = Batch(data, starts, ends, lines + 1, source)
    owners = firsts.searchsorted(starts, "right") - 1
    whole, starts, ends = with_given(whole, firsts, owners, given, rules)
    return whole, labels.at(starts, ends, owners)


def _counts_lines(rules: Rules) -> bool:
    return rules.cuts_at in ("file", "paragraph")


def _spans(data: Array, rules: Rules, continued: bool) -> tuple[Array, Array, Array]:
    """Return the starts, ends and first lines (from 0) of the lines, paragraphs or words."""
    if rules.cuts_at == "space":
        gaps = np.flatnonzero(~IS_INK[data])
        lines = np.append(0, np.cumsum(data[gaps] == LINE_FEED))
        return np.append(0, gaps + 1), np.append(gaps, len(data)), lines
    breaks = np.flatnonzero(data == LINE_FEED)
    starts, ends = np.append(0, breaks + 1), np.append(breaks, len(data))
    if len(data) and not rules.traits.is_raw:
        ends -= (ends > 0) & (data[ends - 1] == CARRIAGE_RETURN)
    if rules.documents == "line":
        return starts, ends, np.arange(len(starts))
    inked = np.logical_or.reduceat(np.append(IS_INK[data], False), starts)
    inked[0] |= continued  # the previous piece ended in a non-blank part of this line
    first, after = np.flatnonzero(np.diff(inked, prepend=False, append=False)).reshape(-1, 2).T
    return starts[first], ends[after - 1], first
