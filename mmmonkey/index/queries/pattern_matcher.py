"""Matching a pattern in one file.

The pattern is tried at many starts at once: those near its anchor, or else every position. For each
length, a boolean mask says at which starts the steps so far match that many tokens.
"""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np

from ...support.arrays import Array
from ...support.threads import in_parallel, slices, thread_count
from ...text._integer_symbols import renumber
from ...text.pattern_parser import Gap
from ..readers.file_reader import FileReader
from .occurrences import HitBlock, Occurrences
from .pattern_anchor import rarest_part
from .pattern_steps import Branches, OneOf, Step, reach_of

SCANNED = 1 << 17  # positions at once, so that their masks fit the CPU cache
CELLS = 1 << 19  # tokens at once around an anchor
FEW = 3  # up to this many symbols are compared directly; more are looked up in a table
WORTH_KEEPING = 1 << 20  # the most starts whose results are cached

Masks: TypeAlias = dict[int, Array]
Test: TypeAlias = Callable[[OneOf | None, int], Array]  # a step (None is any token), an offset


class Tried(NamedTuple):
    starts: Array | int  # or only the first, if they are consecutive
    masks: Masks

    def total(self) -> int:
        return sum(int(np.count_nonzero(mask)) for mask in self.masks.values())

    def spots(self) -> HitBlock:
        lengths = np.array(sorted(self.masks))
        masks = [self.masks[length] for length in lengths.tolist()]
        if len(masks) == 1:
            places = np.flatnonzero(masks[0])
            each = np.full(len(places), lengths[0])
        else:
            places, which = np.divmod(np.flatnonzero(np.stack(masks, 1)), len(masks))
            each = lengths[which]
        is_first = isinstance(self.starts, int)
        return HitBlock(places + self.starts if is_first else np.take(self.starts, places), each)


class PatternHits:
    def __init__(self, member: FileReader, steps: list[Step], threads: int | None) -> None:
        self.member, self._steps, self._threads = member, steps, threads
        self._width = reach_of(steps).most
        anchor = rarest_part(member, steps)
        self._anchors = None if anchor is None else Occurrences(member, anchor.forms)
        self._before = Gap(0, 0) if anchor is None else anchor.before
        self._known = self._anchors if anchor and anchor.is_whole else None  # nothing left to match
        self._tables: dict[int, Array] = {}
        self._kept: list[Tried] | None = None

    @cached_property
    def total(self) -> int:
        if self._known is not None:
            return self._known.total
        return sum(map(Tried.total, self._tried()))

    def spots(self, most: int | None = None) -> Iterator[HitBlock]:
        """Yield blocks of hits in position order. It may stop after `most` hits."""
        if self._known is not None:
            return self._known.spots(most)
        return (tried.spots() for tried in self._tried() if tried.masks)

    def _tried(self) -> Iterator[Tried]:
        if self._anchors is None:
            positions = self.member.tokens + self.member.documents
            groups = slices(positions, 8 * SCANNED)
            return chain.from_iterable(in_parallel(self._scan, groups, thread_count(self._threads)))
        if self._kept is None:
            tried = map(self._gather, self._starts(self._anchors))
            if self._anchors.total * (self._before.most - self._before.least + 1) > WORTH_KEEPING:
                return tried
            self._kept = list(tried)
        return iter(self._kept)

    def _starts(self, anchors: Occurrences) -> Iterator[Array]:
        """Yield, once each, the positions from which the pattern could reach an anchor."""
        (least, most), done = self._before, -1
        step = CELLS // (max(self._width, 1) * (most - least + 1)) + 1
        for block in anchors.in_order():
            for some in slices(len(block), step):
                lasts = block[some] - least
                if least == most:
                    yield lasts if lasts[0] >= 0 else lasts[lasts >= 0]
                    continue
                starts = lasts[:, None] + np.arange(least - most, 1)
                yield starts[starts > np.append(done, lasts[:-1]).clip(-1)[:, None]]
                done = int(lasts[-1])

    def _gather(self, starts: Array) -> Tried:
        table = self.member.windows.beside(starts, self._width, 1)
        return Tried(
            starts, self._fitting(lambda step, at: self._is_in(step, table[at]), starts.size)
        )

    def _scan(self, group: slice) -> list[Tried]:
        text = self.member.scan.tokens[group.start : group.stop + self._width]
        if (lacking := group.stop + self._width - group.start - len(text)) > 0:
            text = np.pad(text, (0, lacking))
        tried = []
        for some in slices(group.stop - group.start, SCANNED):
            size, piece = some.stop - some.start, text[some.start : some.stop + self._width]
            test = partial(self._test_along, piece, size, {})
            tried.append(Tried(group.start + some.start, self._fitting(test, size)))
        return tried

    def _test_along(
        self, text: Array, size: int, tested: dict[int, Array], step: OneOf | None, at: int
    ) -> Array:
        if id(step) not in tested:
            tested[id(step)] = self._is_in(step, text)
        return tested[id(step)][at : at + size]

    def _fitting(self, test: Test, size: int) -> Masks:
        masks = _after(self._steps, {0: np.ones(size, bool)}, test)
        masks.pop(0, None)
        if self._has_gap and masks:  # only a gap could pass the end of a document
            inside = np.ones(size, bool)
            for length in range(1, max(masks) + 1):
                inside &= test(None, length - 1)
                if length in masks:
                    masks[length] = masks[length] & inside
        return masks

    @cached_property
    def _has_gap(self) -> bool:
        return _has_gap(self._steps)

    def _is_in(self, step: OneOf | None, tokens: Array) -> Array:
        if step is None:
            return np.asarray(tokens != 0)
        if 0 < len(step.symbols) <= FEW:
            found = tokens == int(step.symbols[0])
            for symbol in step.symbols[1:]:
                found |= tokens == int(symbol)
            return np.asarray(found)
        if id(step) not in self._tables:
            table = np.zeros(self.member.settings.symbols + 2, np.uint32)
            table[np.asarray(step.symbols, np.int64)] = 1
            self._tables[id(step)] = table
        found = np.empty(len(tokens), np.uint8)
        renumber(tokens, self._tables[id(step)], found)
        return found.view(bool)


def _after(steps: list[Step], masks: Masks, test: Test) -> Masks:
    for step in steps:
        if isinstance(step, OneOf):
            longer = ((length + 1, mask & test(step, length)) for length, mask in masks.items())
            masks = {length: mask for length, mask in longer if mask.any()}
        elif isinstance(step, Gap):
            skips = range(step.least, step.most + 1)
            masks = _any([{length + n: mask for length, mask in masks.items()} for n in skips])
        else:
            masks = _any([_after(option, masks, test) for option in step.options])
        if not masks:
            break
    return masks


def _any(options: list[Masks]) -> Masks:
    masks: Masks = {}
    for option in options:
        for length, mask in option.items():
            masks[length] = masks[length] | mask if length in masks else mask
    return masks


def _has_gap(steps: list[Step]) -> bool:
    return any(
        any(map(_has_gap, step.options)) if isinstance(step, Branches) else isinstance(step, Gap)
        for step in steps
    )
