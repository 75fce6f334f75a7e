"""The distinct n-grams and their counts, from a scan of the LCP array."""

from collections.abc import Iterable, Iterator

from ...support.arrays import Array
from ...support.threads import in_parallel
from ..readers.corpus_reader import CorpusReader, RowRanges
from ._ngram_counts import NgramScan, count_windows, spell_rows
from .top_rows import best_of, best_of_scan

BLOCK = 1 << 12  # n-grams
CELLS = 1 << 18  # tokens in a block of n-grams


def all_ngrams(reader: CorpusReader, order: int, least: int) -> Iterator[tuple[int, Array]]:
    """Yield (count, symbols) for each n-gram that occurs `least` times or more, alphabetically."""
    return _spelled(reader, order, _blocks(reader, order, least, BLOCK))


def commonest_ngrams(
    reader: CorpusReader, order: int, least: int, top: int, threads: int
) -> Iterator[tuple[int, Array]]:
    def best_in(rows: RowRanges) -> Array:
        scan = NgramScan(reader.suffix_array_to_scan, order, *rows)
        return best_of_scan(lambda floor, limit: scan.take(floor[0] + 1, limit), [least - 1], top)

    # A single part's scan skips more rows as the threshold rises. Several parts must be merged.
    ranges = reader.row_ranges(1 if len(reader.part_sizes) == 1 else 16)
    return _spelled(reader, order, [best_of(in_parallel(best_in, ranges, threads), 1, top)])


def ngram_blocks(reader: CorpusReader, order: int) -> Iterator[tuple[Array, Array]]:
    """Yield blocks of all the n-grams: their counts, and a table with a row of symbols each."""
    for block in _blocks(reader, order, 1, CELLS // order + 1):
        yield block[:, 0], spell_rows(reader.suffix_array, block, order)


def window_counts(
    reader: CorpusReader, ngrams: Array, length: int, *, continued: bool = False
) -> Array:
    """Count each window of `length` symbols in each row of `ngrams`.

    With `continued`, count only the occurrences that a token follows.
    """
    return count_windows(reader.suffix_array, ngrams, length, continued)


def _blocks(reader: CorpusReader, order: int, least: int, size: int) -> Iterator[Array]:
    scan = NgramScan(reader.suffix_array_to_scan, order, *reader.row_ranges(1)[0])
    while len(block := scan.take(least, size)):
        yield block


def _spelled(
    reader: CorpusReader, order: int, blocks: Iterable[Array]
) -> Iterator[tuple[int, Array]]:
    for block in blocks:
        for count, part, row in block.tolist():
            yield count, reader.suffix_array.symbols(part, row, order)
