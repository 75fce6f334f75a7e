"""Checking that an index is as it was written, and that it was written right."""

import numpy as np

from .arrays import Array
from .contents import Contents
from .errors import DamagedIndexError
from .index import Index, contents_of
from .kernel.checking import is_sorted
from .kernel.numbering import tally
from .threads import interruptibly, slices, thread_count

STEP = 1 << 22


def verify(index: Index, *, deep: bool = False, threads: int | None = None) -> None:
    """Raise `DamagedIndexError` if any byte has changed. Reads the whole file once.

    `deep` also proves that the rows are all the suffixes, sorted, and works each column out
    again, which takes 2.3 bytes of memory for each token of a part.
    """
    contents = contents_of(index)
    contents.file.check_bytes(thread_count(threads))
    if deep:
        with contents.distrusting():
            _check_documents(contents)
            for part in range(len(contents.scan.each_part)):
                _check_part(contents, part, thread_count(threads))


def _check_documents(contents: Contents) -> None:
    tokens, starts = contents.scan.tokens, contents.scan.arrays["document_starts"]
    positions, longest = contents.tokens + contents.documents, 0
    sound = starts[0] == 0 and starts[-1] == positions and not tokens[positions:].any()
    for some in slices(contents.documents, STEP):
        bounds = starts[some.start : some.stop + 1].view(np.int64)
        lengths = np.diff(bounds) - 1
        sound = sound and lengths.min() > 0 and not tokens[bounds[1:] - 1].any()
        longest = max(longest, lengths.max())
    origins = contents.scan.origins
    sound = sound and (origins[0], origins[-1]) == (0, positions)
    if not sound or longest != contents.settings.longest_document:
        raise DamagedIndexError(contents.file.path, "its documents do not fit its tokens")


def _check_part(contents: Contents, number: int, threads: int) -> None:
    from .building.columns import make_columns

    layer, path = contents.scan, contents.file.path
    part, stored = layer.each_part[number], layer.columns[number]
    origin, end = layer.origins[number : number + 2]
    tokens = layer.tokens[origin:]
    counts = np.zeros(len(stored["first_rows"]), np.int64)  # the last takes what is out of range
    for some in slices(len(tokens[: end - origin]), STEP):
        tally(tokens[some], counts)
    if counts[-1] or counts[1:].sum() != len(part) or len(counts) != contents.settings.symbols + 2:
        raise DamagedIndexError(path, "its rows do not fit its tokens")
    if not interruptibly(lambda: is_sorted(part, end - origin), lambda: None):
        raise DamagedIndexError(path, "its rows are not its suffixes in sorted order")

    order, starts = contents.settings.order, contents.document_starts
    columns = make_columns(
        tokens, stored["suffixes"], counts[:-1], starts, origin, order, threads, lambda _: None
    )
    for name, column in columns.items():
        if not _equal(column, stored[name]):
            raise DamagedIndexError(path, f"its column {name!r} does not agree with its rows")


def _equal(left: Array, right: Array) -> bool:
    pieces = slices(max(len(left), len(right)), STEP)
    return all(np.array_equal(left[piece], right[piece]) for piece in pieces)
