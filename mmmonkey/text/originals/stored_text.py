"""Reading the original text of an index file's documents."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache

from ...support._pages import Checked
from ...support.zstd_frames import decompress
from ..units import Codec, Spellings
from ._speller import WITHOUT_TEXT, Speller

SECTION, TABLE = "originals", "originals_frames"
KEPT_FRAMES = 16


def originals_in(arrays: Mapping[str, Checked], codec: Codec) -> "Originals | None":
    has_text = SECTION in arrays and codec.rules.traits.takes_text
    return Originals(arrays, codec) if has_text else None


class Originals:
    """A file's stored original text. Corrupt data raises `ValueError` or `LookupError`."""

    def __init__(self, arrays: Mapping[str, Checked], codec: Codec) -> None:
        positions = int(arrays["document_starts"][-1])
        data, table = arrays[SECTION], arrays[TABLE]
        self._tokens, self._codec, self._positions = arrays["tokens"], codec, positions
        self._frame_size, self._step, self.lacking = table[:3].tolist()
        if (
            not 0 < self._step <= self._frame_size < 2**31
            or self._frame_size % self._step
            or len(table) != 2 * -(-positions // self._frame_size) + 4
        ):
            raise ValueError("its frames do not fit its tokens")

        @lru_cache(KEPT_FRAMES)
        def frame(number: int) -> tuple[bytes, int]:
            start, characters, end = table[2 * number + 3 : 2 * number + 6].tolist()
            return decompress(data[start:end]), characters

        self._frame: Callable[[int], tuple[bytes, int]] = frame

    @cached_property
    def _spellings(self) -> Spellings:
        return self._codec.spellings_of_symbols()

    def speller(self) -> Speller:
        """Return a new decoder, for use by one thread."""
        spellings, sizes = self._spellings, (self._positions, self._frame_size, self._step)
        return Speller(spellings.words, self._tokens, self._frame, *sizes, spellings.marks_words)


class NoOriginals(Originals):
    """A stand-in for a file without original text, in which every document lacks its text."""

    def __init__(self, arrays: Mapping[str, Checked], codec: Codec) -> None:
        self._tokens, self._codec = arrays["tokens"], codec
        self._positions = int(arrays["document_starts"][-1])
        self._frame_size = self._step = 256
        marks, codes = bytes(8), bytes([WITHOUT_TEXT]) * self._frame_size
        frame = marks + codes, 0
        self._frame = lambda _: frame
