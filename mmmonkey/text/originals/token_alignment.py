"""Finding the offsets of tokens in the text that they came from."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...support.arrays import Array
from ...support.threads import slices
from ..characters import are_stray_bytes, code_points, utf8_sizes
from ..units import Codec, TextOrIds, Spellings
from ._token_aligner import GROUP, SHARES, Placer
from .character_folds import folds

BLOCK = 1 << 16  # tokens


class Placed(NamedTuple):
    """A block of aligned tokens: their symbols, byte offsets in the text, and kinds of match."""

    symbols: Array
    bounds: Array
    kinds: Array


def placed_blocks(
    spellings: Spellings, symbols: Array, text: Array, documents: Array, size: int
) -> Iterator[Placed]:
    """Align tokens with their text, and yield them in blocks of `size`.

    `symbols` must have a 0 after each document, and `text` a spare byte after the last document.
    """
    known = folds(spellings.are_subwords)
    how = spellings.unknown_words, spellings.stand_apart
    placer = Placer(spellings.words, known, text, documents, *how)
    bounds_ahead, kinds_ahead = np.empty((0, 2), np.int64), np.empty(0, np.uint8)
    for start in range(0, len(symbols), size):
        # A token's end is known only when the next one is found, so each block goes a little ahead.
        some, done = symbols[start : start + size + 1 + GROUP].astype(np.uint32), len(kinds_ahead)
        bounds, kinds = np.empty((len(some), 2), np.int64), np.empty(len(some), np.uint8)
        bounds[:done], kinds[:done] = bounds_ahead, kinds_ahead
        done = placer.place(some, bounds, kinds, done, min(size + 1, len(some)))
        bounds_ahead, kinds_ahead = bounds[size:done], kinds[size:done]
        yield Placed(some[:size], bounds[:size], kinds[:size])


def character_ranges(codec: Codec, text: str | bytes, ranges: Array) -> Array:
    """Convert (start, end) rows from token offsets to character offsets in a text.

    For bytes, the characters are those of `as_shown`. No range splits a character.
    """
    symbols, _, spellings, _ = codec.numbered([text])
    assert spellings is not None
    errors = "surrogateescape" if codec.rules.traits.is_raw else "surrogatepass"
    data = text.encode(errors=errors) if isinstance(text, str) else text
    padded, whole = np.frombuffer(data + b"\0", np.uint8), np.array([[0, len(data)]])
    starts, ends = (np.empty(len(symbols) + 1, np.int64) for _ in range(2))
    blocks = placed_blocks(spellings, np.append(symbols, 0), padded, whole, BLOCK)
    for some, block in zip(slices(len(starts), BLOCK), blocks, strict=True):
        starts[some] = (block.bounds[:, 0] - (block.kinds == SHARES)).clip(0)
        ends[some] = block.bounds[:, 1]
    starts, ends = starts[ranges[:, 0]], ends[ranges[:, 1] - 1]
    if spellings.marks_words:
        starts += (padded[starts] == ord(" ")) & (ends - starts > 1)
    if data.isascii():
        return np.column_stack([starts, ends])
    points = code_points(data.decode(errors=errors))
    is_stray = are_stray_bytes(points) & codec.rules.traits.is_raw
    bounds = np.append(0, utf8_sizes(points, is_stray).cumsum())
    found = np.column_stack([bounds.searchsorted(starts, "right") - 1, bounds.searchsorted(ends)])
    if isinstance(text, str):
        return found
    strays_before = np.flatnonzero(is_stray).searchsorted(found)
    return np.asarray(found + 3 * strays_before)  # each is shown as four characters


def as_shown(text: str | bytes) -> str:
    """Return a text for display, in which each invalid byte becomes the four characters \\xNN."""
    return text if isinstance(text, str) else text.decode(errors="backslashreplace")


def as_written(text: TextOrIds) -> str:
    """Return a text `as_shown`, or ids with spaces between them."""
    return as_shown(text) if isinstance(text, (str, bytes)) else " ".join(map(str, text))
