"""The rows of `sample`."""

from collections.abc import Iterable

from ..generation.sample_stream import Sample
from ..index import Index
from ..text.units import TextOrIds
from .rows import Fields, Rows, as_text

LOOKED_AT, MEASURED = 2000, 200  # characters, and tokens


def sample_rows(samples: Iterable[Sample], longest_copy: bool = False) -> Rows:
    """Of what `stream` gives, with the same `longest_copy`."""

    def row(sample: Sample) -> Fields:
        fields = {"text": as_text(sample.read()), "length": sample.length}
        return fields | {"longest_copy": sample.longest_copy} if longest_copy else fields

    columns = ["text", "length", "longest_copy"] if longest_copy else ["text", "length"]
    return Rows(columns, map(row, samples))


def can_span_lines(index: Index) -> bool:
    return index.reader.rules.traits.takes_text and index.count("\n") > 0


def is_recital(index: Index, text: TextOrIds) -> bool:
    """Whether it is one or two long passages of the corpus. Only its start is looked at."""
    if not len(text):
        return False
    lengths = index.matches(text[:LOOKED_AT]).lengths[:MEASURED]
    least = 25 if index.reader.rules.traits.is_small else 8
    return bool(len(lengths) and lengths.mean() >= max(len(lengths) / 4, least))
