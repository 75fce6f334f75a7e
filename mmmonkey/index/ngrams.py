"""The different n-grams and their counts, from a scan of the LCP array."""

from collections.abc import Iterable, Iterator

from ..support.arrays import Array
from ..support.threads import in_parallel
from ._ngrams import Ngrams, count_windows, spell_rows
from .contents import Contents, RowRange
from .ranking import best_of, best_of_scan

BLOCK = 1 << 12  # n-grams
CELLS = 1 << 18  # tokens in a block of n-grams


def all_ngrams(contents: Contents, order: int, least: int) -> Iterator[tuple[int, Array]]:
    """The count and the symbols of each that occurs so often, in alphabetical order."""
    return _spelled(contents, order, _blocks(contents, order, least, BLOCK))


def commonest_ngrams(
    contents: Contents, order: int, least: int, top: int, threads: int
) -> Iterator[tuple[int, Array]]:
    def best_in(rows: RowRange) -> Array:
        scan = Ngrams(contents.suffix_array_to_scan, order, *rows)
        return best_of_scan(lambda floor, limit: scan.take(floor[0] + 1, limit), [least - 1], top)

    # One part is skimmed, the faster the higher the floor has risen; several have to be merged.
    ranges = contents.row_ranges(1 if len(contents.part_sizes) == 1 else 16)
    return _spelled(contents, order, [best_of(in_parallel(best_in, ranges, threads), 1, top)])


def ngram_blocks(contents: Contents, order: int) -> Iterator[tuple[Array, Array]]:
    """The counts of all, and their symbols as the rows of a table."""
    for block in _blocks(contents, order, 1, CELLS // order + 1):
        yield block[:, 0], spell_rows(contents.suffix_array, block, order)


def window_counts(
    contents: Contents, ngrams: Array, length: int, *, continued: bool = False
) -> Array:
    """The count of each run of `length` symbols in each row; or how often a token follows it."""
    return count_windows(contents.suffix_array, ngrams, length, continued)


def _blocks(contents: Contents, order: int, least: int, size: int) -> Iterator[Array]:
    scan = Ngrams(contents.suffix_array_to_scan, order, *contents.row_ranges(1)[0])
    while len(block := scan.take(least, size)):
        yield block


def _spelled(
    contents: Contents, order: int, blocks: Iterable[Array]
) -> Iterator[tuple[int, Array]]:
    for block in blocks:
        for count, part, row in block.tolist():
            yield count, contents.suffix_array.symbols(part, row, order)
