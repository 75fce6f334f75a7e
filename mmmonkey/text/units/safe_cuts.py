"""Finding where a long text can be cut without changing how it is tokenized.

A tokenizer that puts a space before every text has no such place. For those,
`tokenizer_splitter.py` makes overlapping pieces instead.
"""

import re
from collections.abc import Iterator, Sized

from .codec import Codec
from .text_or_ids import TextOrIds

PIECE = 1 << 16  # characters, bytes or ids
CONTEXT = 128  # characters on each side of a cut that are tokenized to test it
CONTINUATIONS = bytes(range(0x80, 0xC0))  # UTF-8 continuation bytes


def is_long(text: TextOrIds) -> bool:
    return isinstance(text, Sized) and len(text) > PIECE


def pieces_of(codec: Codec, text: TextOrIds) -> Iterator[slice]:
    """Yield one or more slices of a text. A piece grows for as long as no cut is safe."""
    start = 0
    while (stop := _next_cut(codec, text, start + PIECE)) < len(text):
        yield slice(start, stop)
        start = stop
    yield slice(start, len(text))


def tokens_in(codec: Codec, text: TextOrIds, piece: slice, count: int) -> list[str]:
    """Return the `count` tokens of a piece, as the text spells them.

    The last token may include the blanks that follow the piece.
    """
    return codec.cut(text[piece.start : piece.stop + CONTEXT])[:count]


def _next_cut(codec: Codec, text: TextOrIds, at: int) -> int:
    if isinstance(text, bytes):
        following = text[at : at + 3]
        return at + len(following) - len(following.lstrip(CONTINUATIONS))
    if not isinstance(text, str):
        return at
    # A letter never depends on distant characters, but a word, a glyph or a subword may.
    anywhere = codec.rules.traits.is_small and not codec.rules.is_spelled
    places = re.compile(r"\S" if anywhere else r"\S(?=\s)|\W(?=\w)")
    while found := places.search(text, at):
        cut = found.end()
        before, after = text[max(cut - CONTEXT, 0) : cut], text[cut : cut + CONTEXT]
        if codec.encode(before) + codec.encode(after) == codec.encode(before + after):
            return cut
        at = cut + CONTEXT * 8
    return len(text)
