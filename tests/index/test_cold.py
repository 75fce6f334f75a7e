"""An index that is not cached gives the same answers, and waits for the disk less often."""

import gc
import os
import resource
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import oracle
import pytest

import mmmonkey

IDS = np.random.default_rng(0).zipf(1.3, (3, 400_000)) % 5000


@pytest.fixture(scope="module")
def paths(pytestconfig):
    """In the checkout, since the folder for temporary files may be in memory."""
    with TemporaryDirectory(dir=pytestconfig.cache.mkdir("cold")) as folder:
        for number, document in enumerate(IDS):
            mmmonkey.build_from([document], Path(folder, f"{number}.mmk"))
        yield sorted(Path(folder).iterdir())


def when_cold(paths, ask):
    """The answer, and the pages that it waited for as a share of those that it read."""
    gc.collect()
    for path in paths:
        with open(path, "rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    with mmmonkey.open(paths) as index:
        before = resource.getrusage(resource.RUSAGE_SELF)
        answer = ask(index)
        after = resource.getrusage(resource.RUSAGE_SELF)
    if not (pages := (after.ru_inblock - before.ru_inblock) / 8):
        pytest.skip("this file system keeps its pages")
    return answer, (after.ru_majflt - before.ru_majflt) / pages


def count(query):
    windows = np.lib.stride_tricks.sliding_window_view(IDS, len(query), axis=1)
    return int((windows == query).all(axis=2).sum())


def test_a_batch(paths):
    queries = IDS[0, :400].reshape(-1, 4)
    counts, waited = when_cold(paths, lambda index: index.count_many(queries))
    assert counts[::10].tolist() == list(map(count, queries[::10]))
    assert waited < 0.3


def test_one_query_in_many_files(paths):
    queries = IDS[1, :32].reshape(-1, 4).tolist()
    counts, waited = when_cold(paths, lambda index: list(map(index.count, queries)))
    assert counts == list(map(count, queries))
    assert waited < 0.3


def test_next(paths):
    found, waited = when_cold(paths, lambda index: index.next([3]))
    expected = Counter(IDS[:, 1:][IDS[:, :-1] == 3].tolist())
    assert dict(zip(found.tokens.tolist(), found.counts.tolist(), strict=True)) == expected
    assert waited < 0.3


def test_matches(paths):
    text = IDS[0, :400][::-1]
    found, waited = when_cold(paths[:1], lambda index: index.matches(text))
    with mmmonkey.open(paths[0]) as index:
        warm = index.matches(text)
    assert found.lengths.tolist() == warm.lengths.tolist()
    last = tuple(text[-found.lengths[-1] :].tolist())
    assert found.counts[-1] == oracle.count([tuple(IDS[0].tolist())], last)
    assert waited < 0.3
