"""sdsl-lite's FM-index as a peer. It needs g++ and Debian's libsdsl-dev.

Each call loops over all its queries in C++, on one thread, and writes plain integers, so the peer
pays nothing to Python for a query. The index is in memory, and is never read from a file.
"""

import ctypes
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import corpora
from .measure import best, quietly

BITS = {"plain": "bit_vector", "compressed": "rrr_vector<63>"}  # the faster and the smaller


def library(kind: str) -> ctypes.CDLL:
    source, path = Path(__file__).with_suffix(".cpp"), corpora.DATA.absolute() / f"sdsl-{kind}.so"
    if not path.exists() or path.stat().st_mtime < source.stat().st_mtime:
        flags = "-O3", "-march=native", "-DNDEBUG", "-shared", "-fPIC", f"-DBITS={BITS[kind]}"
        quietly("g++", *flags, source, "-o", path, "-lsdsl", "-ldivsufsort", "-ldivsufsort64")
    loaded = ctypes.CDLL(path)
    for function in loaded.build, loaded.bytes, loaded.following, loaded.hits:
        function.restype = ctypes.c_size_t
    return loaded


def symbols(ids: ArrayLike) -> np.ndarray:
    """sdsl keeps 0 for the end of the text, so each id is raised by 1."""
    return np.array(ids, np.uint32, order="C") + 1


class FmIndex:
    """`seconds` and `bytes` leave out the suffix tree, which only `matches` uses."""

    def __init__(self, ids: np.ndarray, kind: str, folder: Path) -> None:
        self.name, self._library = f"sdsl-lite, {kind}", library(kind)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            symbols(ids[::-1]).tofile(text := Path(scratch, "text"))
            paths = bytes(text), scratch.encode()
            self.seconds, self._index = best(lambda: self._library.build(*paths), 1)
            self._call("add_tree")
        self.bytes = self._call("bytes")
        self._out = np.empty(1 << 25, np.int64)  # enough for the suites' largest batch

    def _call(self, name: str, *arguments: Any) -> int:
        words = (a.ctypes.data if isinstance(a, np.ndarray) else a for a in arguments)
        return getattr(self._library, name)(*map(ctypes.c_size_t, (self._index, *words)))

    def _timed(self, name: str, *arguments: Any) -> tuple[float, int]:
        return best(lambda: self._call(name, *arguments, self._out))

    def counts(self, queries: np.ndarray) -> tuple[float, list[int]]:
        """The seconds for each query, and their counts."""
        seconds, _ = self._timed("counts", symbols(queries), *queries.shape)
        return seconds / len(queries), self._out[: len(queries)].tolist()

    def following(self, contexts: np.ndarray) -> tuple[float, list[dict[int, int]]]:
        """The seconds for each context, and the count of each id after it."""
        seconds, number = self._timed("following", symbols(contexts), *contexts.shape)
        tables = [{} for _ in contexts]
        for context, symbol, count in self._out[: 3 * number].reshape(-1, 3).tolist():
            tables[context][symbol - 1] = count
        return seconds / len(contexts), tables

    def hits(self, queries: np.ndarray) -> tuple[float, list[np.ndarray]]:
        """The seconds for each query, and the positions where its hits end."""
        seconds, number = self._timed("hits", symbols(queries), *queries.shape)
        owners, ends = self._out[: 2 * number].reshape(-1, 2).T
        return seconds / len(queries), [ends[owners == query] for query in range(len(queries))]

    def excerpt(self, start: int, end: int) -> tuple[float, list[int]]:
        seconds, _ = self._timed("excerpt", start, end)
        return seconds, (self._out[: end - start][::-1] - 1).tolist()

    def matches(self, text: list[int]) -> tuple[float, list[int]]:
        """The seconds for each token, and the length of the longest match that ends with it."""
        seconds, _ = self._timed("matches", symbols(text), len(text))
        return seconds / len(text), self._out[: len(text)].tolist()
