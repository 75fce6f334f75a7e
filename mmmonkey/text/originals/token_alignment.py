"""Finding the offsets of tokens in the text that they came from."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...support.arrays import Array, between, bounds_of
from ...support.threads import slices
from ..characters import are_stray_bytes, code_points, utf8_sizes
from ..units import Codec, Spellings, TextOrIds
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


def character_ranges(codec: Codec, texts: Sequence[str | bytes], ranges: Array) -> Array:
    """Convert rows of a text's number, a start and an end from token to character offsets.

    For bytes, the characters are those of `as_shown`. No range splits a character.
    """
    numbers, firsts, spellings, _ = codec.numbered(texts)
    assert spellings is not None
    errors = "surrogateescape" if codec.rules.traits.is_raw else "surrogatepass"
    each = [text.encode(errors=errors) if isinstance(text, str) else text for text in texts]
    data, origins = b"\0".join([*each, b""]), bounds_of(each) + np.arange(len(each) + 1)
    padded, symbols = np.frombuffer(data, np.uint8), np.insert(numbers, firsts[1:], 0)
    starts, ends = (np.empty(len(symbols), np.int64) for _ in range(2))
    blocks = placed_blocks(spellings, symbols, padded, between(origins) - [0, 1], BLOCK)
    for some, block in zip(slices(len(starts), BLOCK), blocks, strict=True):
        starts[some] = block.bounds[:, 0] - (block.kinds == SHARES)
        ends[some] = block.bounds[:, 1]
    which = ranges[:, 0]
    first, origins = firsts[which] + which, origins[which]
    starts, ends = np.maximum(starts[first + ranges[:, 1]], origins), ends[first + ranges[:, 2] - 1]
    if spellings.marks_words:
        starts += (padded[starts] == ord(" ")) & (ends - starts > 1)
    found = np.column_stack([starts, ends, origins])
    if not data.isascii():
        points = code_points(data.decode(errors=errors))
        is_stray = are_stray_bytes(points) & codec.rules.traits.is_raw
        bounds = np.append(0, utf8_sizes(points, is_stray).cumsum())
        found = bounds.searchsorted(found)
        found[:, 0] = bounds.searchsorted(starts, "right") - 1
        is_escaped = np.array([isinstance(text, bytes) for text in texts])[which, None]
        found += 3 * is_escaped * np.flatnonzero(is_stray).searchsorted(found)  # as \xNN
    return np.asarray(found[:, :2] - found[:, 2:])


def token_places(codec: Codec, text: str | bytes, tokens: int) -> Array:
    """Return the characters at which each of a text's tokens starts and ends."""
    each = np.outer(np.arange(tokens), [0, 1, 1]) + np.array([0, 0, 1])
    return character_ranges(codec, [text], each) if tokens else each[:, 1:]


def as_shown(text: str | bytes) -> str:
    """Return a text for display, in which each invalid byte becomes the four characters \\xNN."""
    return text if isinstance(text, str) else text.decode(errors="backslashreplace")


def as_written(text: TextOrIds) -> str:
    """Return a text `as_shown`, or ids with spaces between them."""
    return as_shown(text) if isinstance(text, (str, bytes)) else " ".join(map(str, text))
