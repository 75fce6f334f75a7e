"""Putting together what the parts answer."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ..support.arrays import Array, Symbols
from ..text.units import Query
from ._concordance import merged_rows, stored_rows
from ._counting import matching_rows
from .contents import Contents
from .queries import count_each, forms_of
from .results import Row

ROWS_PER_READ = 1 << 12


def count_some(contents: Contents, queries: Sequence[Query] | Array) -> Array:
    return count_each(contents.members, queries)


def context_of(contents: Contents, context: Query, start: bool = False) -> Symbols:
    """For what goes on from one run of tokens: the symbols of the context's commonest form.

    At the `start` of a document, a text has only one form.
    """
    codec, counts = contents.codec, Counter[bytes]()
    if codec.rules.traits.is_subword and not start:
        for member, table in zip(contents.members, contents.tables, strict=True):
            for form in filter(None, forms_of(member, context, closed=True)):
                symbols = np.asarray(form) if table is None else table[form]
                rows = matching_rows(member.lookup.parts, form)
                counts[symbols.tobytes()] += sum(high - low for low, high in rows)
    if not counts.total():
        return codec.encode(context)
    return array("I", max(sorted(counts), key=counts.__getitem__))


def concordance_rows(contents: Contents, first: int, last: int) -> Iterator[Row]:
    codec, parts, order = contents.codec, contents.suffix_array, contents.order
    for start in range(first, last, ROWS_PER_READ):
        stop = min(start + ROWS_PER_READ, last)
        rows = (
            stored_rows(parts, start, stop)
            if len(parts) == 1
            else merged_rows(parts, order, start, stop)
        )
        for number, (part, row, count) in enumerate(rows, start + 1):
            yield Row(number, count, codec.label(parts.symbols(part, row, order)))
