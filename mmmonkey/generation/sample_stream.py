"""From a sampler's symbols to the text of its samples."""

from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np

from ..index import CorpusReader
from ..support.arrays import Array, Symbols, end_to_end
from ..text.units import TextOrIds
from .sample_plan import SamplePlan

# From one sample's seed to the next. It is unrelated to the generator's own step, and so large
# that the samples of one seed are not also those of the next.
SEED_STEP = 0xD1342543DE82EF95


class Sampler(Protocol):
    def write(self, length: int, seed: int) -> Iterator[Symbols]:
        """One sample, in blocks."""


class Sample:
    """Gives its text in pieces, as it is written. The figures are final after the last piece."""

    def __init__(
        self,
        reader: CorpusReader,
        blocks: Iterator[Symbols],
        prompt: TextOrIds | None,
        measure: bool,
    ) -> None:
        self._reader, self._measure = reader, measure
        self._pieces = reader.codec.passages(self._counted(blocks), prompt)
        self.length = 0  # in tokens, after the prompt
        self.longest_copy: int | None = None  # the longest run of them that the corpus has

    def __iter__(self) -> Iterator[Any]:
        return self._pieces

    def read(self) -> str | Array:
        """All that is left of it."""
        return end_to_end(self)

    def _counted(self, blocks: Iterator[Symbols]) -> Iterator[Array]:
        gauge = None
        if self._measure:
            from .copy_gauge import CopyGauge

            gauge = CopyGauge(self._reader)
        for block in blocks:
            self.length += len(block)
            if gauge:
                gauge.add(block)
            yield np.frombuffer(block, np.uint32)
        if gauge:
            self.longest_copy = gauge.finish()


def draw(reader: CorpusReader, sampler: Sampler, plan: SamplePlan, count: int) -> Iterator[Sample]:
    def numbered(number: int) -> Sample:
        blocks = sampler.write(plan.length, (plan.seed + number * SEED_STEP) % 2**64)
        return Sample(reader, blocks, plan.prompt, plan.measures_copies)

    return map(numbered, range(count))
