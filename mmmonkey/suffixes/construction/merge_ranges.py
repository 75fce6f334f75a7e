"""Cutting the merge into ranges of text, which threads can take on apart."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...support.arrays import Array
from ...support.threads import in_parallel
from ._merge_ranges import divide
from .run import Run

# Of the tokens that decide a row's range: so few that no duplicate makes the cutting slow, and
# so many that rows which begin with a run of spaces do not all fall in one.
DECIDING_BYTES = 256
SAMPLES = 8  # for each range


def range_bounds(tokens: Array, runs: Sequence[Run], ranges: int, threads: int) -> Iterator[Array]:
    """For each run: where each range starts, and the last ends, in its rows and its long LCPs."""
    depth = min(DECIDING_BYTES // tokens.itemsize, len(tokens))
    splitters = _splitters(tokens, runs[0].start, runs[-1].stop, ranges, depth)

    def bounds(run: Run) -> Array:
        return np.vstack([(0, 0), divide(tokens, run, splitters, depth), (run.size, 0)])

    return in_parallel(bounds, runs, threads)


def _splitters(tokens: Array, start: int, stop: int, ranges: int, depth: int) -> Array:
    """Positions whose suffixes cut the rows into about equal shares."""
    # Steps of the golden ratio keep time with no period of the text.
    shares = np.sort(np.arange(ranges * SAMPLES) * 0.6180339887498949 % 1)
    windows = sliding_window_view(tokens, depth)
    samples = np.minimum(start + (shares * (stop - start)).astype(np.int64), len(windows) - 1)
    texts = windows[samples].astype(tokens.dtype.newbyteorder(">"))
    texts[np.logical_or.accumulate(texts == 0, axis=1)] = 0
    order = np.argsort(texts.view(f"S{depth * texts.itemsize}")[:, 0], kind="stable")
    return samples[order[SAMPLES::SAMPLES]]
