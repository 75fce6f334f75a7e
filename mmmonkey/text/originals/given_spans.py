"""Mapping spans of tidied text back to the corresponding spans of the original text."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from ...support.arrays import Array
from ..batch import BETWEEN_FIELDS, Batch, Given
from ..characters import CARRIAGE_RETURN, LINE_FEED
from ..rules import BYTE_ORDER_MARK, INVISIBLE, Rules

IS_BLANK = np.array([byte < 0x80 and chr(byte).isspace() for byte in range(256)])
LAST_BLANK = 0x3000


def as_lines(texts: Sequence[bytes]) -> Given:
    """Join texts with a line feed after each, which is the form that `with_given` takes."""
    data, starts, ends, _ = Given.of([*texts, b""], b"\n")
    return Given(data, starts[:-1], ends[:-1])


def with_given(
    cut: Batch, firsts: Array, owners: Array, texts: Given, rules: Rules
) -> tuple[Batch, Array, Array]:
    """Attach the original text to a batch. Return the batch, and each text's start and end.

    Each of `texts` is followed by a line feed. `cut` holds their tidied forms, which start at
    `firsts`. `owners` has the index of each span's text.
    """
    if rules.traits.is_raw:
        ends = np.append(firsts[1:] - len(BETWEEN_FIELDS), len(cut.data))
        return cut._replace(given=Given(cut.data, cut.starts, cut.ends)), firsts, ends
    if rules.cuts_at == "space":
        texts = as_lines([text.removeprefix(BYTE_ORDER_MARK.encode()) for text in texts.texts()])
    data, own_firsts, own_ends, _ = texts
    if 0xED in data:  # perhaps half of a surrogate pair, which was let through
        data = np.frombuffer(re.sub(b"\xed[\xa0-\xbf].", "\ufffd".encode(), data.data), np.uint8)
    if rules.cuts_at == "file":
        starts, ends = own_firsts, own_ends
    elif rules.cuts_at == "space":
        starts, ends = _words(data.tobytes(), cut.ends > cut.starts, rules)
    else:
        feeds = np.flatnonzero(cut.data == LINE_FEED)
        line_starts, line_ends = _lines(data.tobytes(), rules)
        shifts = (line_starts.searchsorted(own_firsts) - feeds.searchsorted(firsts))[owners]
        starts = line_starts.take(feeds.searchsorted(cut.starts) + shifts, mode="clip")
        ends = line_ends.take(feeds.searchsorted(cut.ends) + shifts, mode="clip")
    return cut._replace(given=Given(data, starts, ends)), own_firsts, own_ends


def trimmed_field(field: bytes, rules: Rules) -> bytes:
    """Strip a field's trailing blank lines, as tidying does, if its lines must be matched up."""
    if rules.cuts_at == "file" or rules.traits.is_raw:
        return field
    text = field.decode(errors="surrogatepass")
    kept = rules.as_document(text)
    return (kept + re.split("[\r\n]", text[len(kept) :])[0]).encode(errors="surrogatepass")


def _lines(text: bytes, rules: Rules) -> tuple[Array, Array]:
    """Return the starts and ends of the lines of a text that ends in a line feed."""
    data = np.frombuffer(text, np.uint8)
    feeds = ends = np.flatnonzero(data == LINE_FEED)
    if b"\r" in text:
        ends = feeds - (data[feeds - 1] == CARRIAGE_RETURN)
        if not rules.verbatim and text.count(b"\r") > np.count_nonzero(ends < feeds):
            breaks = re.finditer(rb"\r(?:%b*\n)?|\n" % _any_of(INVISIBLE), text)
            ends, feeds = np.array([(each.start(), each.end() - 1) for each in breaks]).T
    return np.append(0, feeds[:-1] + 1), ends


def _words(text: bytes, are_words: Array, rules: Rules) -> tuple[Array, Array]:
    """Match each non-empty span to the next run of characters that tidying would keep."""
    if not text.isascii():
        text = re.sub(_any_of(_wide_blanks()), lambda found: b" " * len(found[0]), text)
        if not rules.verbatim:
            unseen = rb"(?<![^\s\x1c-\x1f])%b+(?=[\s\x1c-\x1f])" % _any_of(INVISIBLE)
            text = re.sub(unseen, lambda found: b" " * len(found[0]), text)
    blank = IS_BLANK[np.frombuffer(text, np.uint8)]
    starts, ends = np.append([0, 0], np.flatnonzero(np.diff(blank, prepend=True))).reshape(-1, 2).T
    runs = np.minimum(np.cumsum(are_words), len(starts) - 1)
    return np.where(are_words, starts[runs], ends[runs]), ends[runs]


def _any_of(characters: str) -> bytes:
    return f"(?:{'|'.join(characters)})".encode()


@cache
def _wide_blanks() -> str:
    return "".join(filter(str.isspace, map(chr, range(0x80, LAST_BLANK + 1))))
