"""The sorted rows, as the concordance shows them."""

from collections.abc import Iterator

from ..queries._sorted_rows import merged_rows, stored_rows
from ..readers.corpus_reader import CorpusReader
from ..readers.results import Row

ROWS_PER_READ = 1 << 12


def concordance_rows(reader: CorpusReader, first: int, last: int) -> Iterator[Row]:
    codec, parts, order = reader.codec, reader.suffix_array, reader.order
    for start in range(first, last, ROWS_PER_READ):
        stop = min(start + ROWS_PER_READ, last)
        rows = (
            stored_rows(parts, start, stop)
            if len(parts) == 1
            else merged_rows(parts, order, start, stop)
        )
        for number, (part, row, count) in enumerate(rows, start + 1):
            yield Row(number, count, codec.label(parts.symbols(part, row, order)))
