"""Timed queries. They use only what the released version has too, and give plain values."""

import gc
import resource
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np

import mmmonkey

from .corpora import SEPARATOR
from .measure import best, evict, warm

COLD_ROUNDS = 5

Queries = list[list[int]]


class Timed(NamedTuple):
    seconds: float  # for each query
    answers: list[Any]
    read: float = 0  # bytes from the disk, for each query


def build_ids(source: Path, target: Path, **options: Any) -> None:
    mmmonkey.build(source, target, dtype="uint16", separator=SEPARATOR, **options)


def counts(index: Any, queries: Queries) -> list[int]:
    return list(map(index.count, queries))


def batch(index: Any, queries: Queries) -> list[int]:
    return index.count_many(np.array(queries)).tolist()


def following(index: Any, contexts: Queries) -> list[Any]:
    return [(tokens.tobytes(), n.tobytes(), ends) for tokens, n, ends in map(index.next, contexts)]


def matches(index: Any, texts: Queries) -> list[Any]:
    return [
        (found.lengths.tobytes(), found.counts.tobytes()) for found in map(index.matches, texts)
    ]


def hits(index: Any, queries: Queries) -> list[Any]:
    return [[hit.document for hit in mmmonkey.find(index, query).hits] for query in queries]


def samples(index: Any, prompts: Queries) -> list[bytes]:
    return [
        np.asarray(mmmonkey.sample(index, 5, 200, prompt=prompt, seed=0)).tobytes()
        for prompt in prompts
    ]


def warmly(path: Path, works: list[tuple[Callable[[Any, Queries], Any], Queries]]) -> list[Timed]:
    warm([path])
    timed = []
    with mmmonkey.open(path) as index:
        for work, queries in works:
            seconds, answers = best(lambda work=work, queries=queries: work(index, queries), 4)
            timed.append(Timed(seconds / len(queries), answers))
    return timed


def coldly(
    path: Path,
    work: Callable[[Any, Queries], Any],
    queries: Queries,
    opener: Callable[[Path], Any] = mmmonkey.open,
) -> Timed:
    """The median of several rounds. Each drops the files from the page cache, and opens them."""
    times, reads = [], []
    for _ in range(COLD_ROUNDS):
        gc.collect()  # pages that are still mapped cannot be dropped
        evict(path.iterdir() if path.is_dir() else [path])
        index = opener(path)
        before, began = bytes_read(), time.perf_counter()
        answers = work(index, queries)
        times.append(time.perf_counter() - began)
        reads.append(bytes_read() - before)
        del index
    if not all(reads):
        raise SystemExit(f"{path} stayed in the page cache, so it cannot be timed cold.")
    return Timed(median(times) / len(queries), answers, median(reads) / len(queries))


def bytes_read() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_inblock * 512
