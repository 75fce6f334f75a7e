"""Splitting the merge into ranges of sorted suffixes, which threads can merge independently."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...support.arrays import Array
from ...support.threads import in_parallel
from ._merge_ranges import divide
from .run import Run

# How many bytes of tokens decide a row's range: few enough that duplicates cannot make splitting
# slow, but enough that the rows which begin with a run of spaces do not all fall in one range.
DECIDING_BYTES = 256
SAMPLES = 8  # for each range


def range_bounds(tokens: Array, runs: Sequence[Run], ranges: int, threads: int) -> Iterator[Array]:
    """Yield, for each run, the ranges' boundaries as indices into its rows and its long LCPs."""
    depth = min(DECIDING_BYTES // tokens.itemsize, len(tokens))
    splitters = _splitters(tokens, runs[0].start, runs[-1].stop, ranges, depth)

    def bounds(run: Run) -> Array:
        return np.vstack([(0, 0), divide(tokens, run, splitters, depth), (run.size, 0)])

    return in_parallel(bounds, runs, threads)


def _splitters(tokens: Array, start: int, stop: int, ranges: int, depth: int) -> Array:
    """Return positions whose suffixes split the rows into ranges of about equal size."""
    # Golden-ratio steps cannot line up with any period of the text.
    shares = np.sort(np.arange(ranges * SAMPLES) * 0.6180339887498949 % 1)
    windows = sliding_window_view(tokens, depth)
    samples = np.minimum(start + (shares * (stop - start)).astype(np.int64), len(windows) - 1)
    texts = windows[samples].astype(tokens.dtype.newbyteorder(">"))
    texts[np.logical_or.accumulate(texts == 0, axis=1)] = 0
    order = np.argsort(texts.view(f"S{depth * texts.itemsize}")[:, 0], kind="stable")
    return samples[order[SAMPLES::SAMPLES]]
