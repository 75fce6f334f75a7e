"""Opening a compact file's parts, with stand-ins for the sections that it lacks."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...support._pages import Checked, Pages
from ...support.arrays import Array, narrowest
from ...support.threads import in_parallel, slices
from .._gap_sequence import MOST_BITS, Gaps
from .._part import TOKEN_PADDING, suffix_bits
from ._compact_part import CompactPart

STEP = 1 << 16  # positions
AHEAD = 32  # steps

Sections = Mapping[str, Array]


def open_compact(
    sections: Mapping[int, Sections], pages: Pages, threads: int = 1
) -> tuple[list[CompactPart], dict[str, Any]]:
    """Return the parts and the stand-ins. `sections` is keyed by part, 0 being the whole file."""
    whole, columns = sections[0], [sections[number] for number in range(1, len(sections))]
    parts = [_part(whole["document_starts"], some, pages) for some in columns]
    firsts, lasts = zip(*(some["stretch"].tolist() for some in columns), strict=True)
    if firsts != (0, *lasts[:-1]):
        raise ValueError("its parts do not cover its tokens")
    dtype = narrowest(len(columns[0]["first_rows"]) - 2)
    stand_ins: dict[str, Any] = {"tokens": CompactTokens(parts, (0, *lasts), dtype, threads)}
    if "line_gaps" in whole:
        stand_ins["line_breaks"] = LineBreaks(_sequence(whole, "line_gaps"), pages)
    return parts, stand_ins


def _part(document_starts: Array, columns: Sections, pages: Pages) -> CompactPart:
    first, stop = columns["stretch"].tolist()
    rows, spacing = Checked(columns["shape"], pages)[:].tolist()
    successors = Gaps(
        *_sequence(columns, "successors"), stop - first, suffix_bits(stop - first), pages
    )
    others = (columns[name] for name in ("sampled_positions", "sampled_ranks", "first_rows"))
    return CompactPart(
        document_starts, columns["stretch"], rows, spacing, successors, *others, pages=pages
    )


def _sequence(sections: Sections, name: str) -> tuple[Array, Array, Array]:
    return sections[name], sections[f"{name}_groups"], sections[f"{name}_codes"]


class CompactTokens:
    """A stand-in for the section `tokens`, which decodes on demand and supports only slices."""

    def __init__(
        self, parts: list[CompactPart], cuts: Sequence[int], dtype: np.dtype[Any], threads: int
    ) -> None:
        self._parts, self._cuts, self.dtype, self._threads = parts, np.array(cuts), dtype, threads
        self._latest = range(0), np.empty(0, dtype)

    def __len__(self) -> int:
        return int(self._cuts[-1]) + TOKEN_PADDING

    def __getitem__(self, key: slice) -> Array:
        wanted = range(len(self))[key]
        places, symbols = self._latest  # text is often decoded from tokens that were just read
        if not places.start <= wanted.start <= wanted.stop <= places.stop:
            places = wanted
            if self._threads > 1:  # a sequential read, where threads need a long range
                stop = max(wanted.stop, wanted.start + AHEAD * STEP)
                places = range(len(self))[max(wanted.start - STEP, 0) : stop]
            symbols = self._read(places)
            is_small = len(places) <= 2 * AHEAD * STEP  # small enough to cache
            self._latest = (places, symbols) if is_small else (range(0), symbols[:0].copy())
        return symbols[wanted.start - places.start : wanted.stop - places.start]

    def ask_for(self, places: list[int]) -> None:
        """Do nothing: the pages that a token needs are known only once they are read."""

    def _read(self, wanted: range) -> Array:
        symbols = np.zeros(len(wanted), self.dtype)

        def read(piece: slice) -> None:
            start, stop = wanted.start + piece.start, wanted.start + piece.stop
            first = int(self._cuts.searchsorted(start, "right")) - 1
            for number in range(first, len(self._parts)):
                origin, end = self._cuts[number : number + 2].tolist()
                if origin >= stop:
                    return
                low, high, part = max(start, origin), min(stop, end), self._parts[number]
                found = part.symbols(part.ranks(low - origin, high - origin))
                symbols[low - wanted.start : high - wanted.start] = found

        list(in_parallel(read, slices(len(wanted), STEP), self._threads))
        symbols.flags.writeable = False
        return symbols


class LineBreaks:
    """A stand-in for `line_breaks`. Each is stored plus its index, so that they strictly rise."""

    dtype = np.dtype(np.uint64)

    def __init__(self, sections: tuple[Array, Array, Array], pages: Pages) -> None:
        count = int(Checked(sections[1], pages)[-1])
        self._gaps = Gaps(*sections, count, MOST_BITS, pages)

    def __getitem__(self, key: slice) -> Array:
        places = np.arange(*key.indices(len(self._gaps)))
        return (self._gaps.take(places) - places).view(self.dtype)

    def searchsorted(self, positions: Array, side: str = "left") -> Array:
        return self._gaps.lagging(positions.astype(np.int64) + (1 if side == "right" else 0))
