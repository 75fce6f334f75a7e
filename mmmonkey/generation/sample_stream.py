"""Turning a sampler's symbols into streams of text."""

from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np

from ..index import CorpusReader
from ..support.arrays import Array, Symbols, end_to_end
from ..text.units import TextOrIds
from .sample_plan import SamplePlan

# The step from one sample's seed to the next. It is unrelated to the generator's own increment, and
# large enough that consecutive seeds do not share samples.
SEED_STEP = 0xD1342543DE82EF95


class Sampler(Protocol):
    def write(self, length: int, seed: int) -> Iterator[Symbols]:
        """Yield the symbols of one sample, in blocks."""


class Sample:
    """A sample that yields its text in pieces. Its attributes are final after the last piece."""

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
        self.longest_copy: int | None = None  # the longest run of those tokens found in the corpus

    def __iter__(self) -> Iterator[Any]:
        return self._pieces

    def read(self) -> str | Array:
        """Return all of the sample that has not been read yet."""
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
