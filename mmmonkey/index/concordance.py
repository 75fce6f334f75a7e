"""The sorted rows, as the concordance shows them."""

from collections.abc import Iterator

from ._concordance import merged_rows, stored_rows
from .contents import Contents
from .results import Row

ROWS_PER_READ = 1 << 12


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
