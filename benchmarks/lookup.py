"""Batches for other tools, on GPT-2 ids, beside tokengrams."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

import mmmonkey

from . import corpora, peers
from .corpora import SEPARATOR
from .engines import draw
from .measure import Row, agree, apart, best, duration, faster

SIZE, END = 50257, 50256


def rows(folder: Path, name: str = "kernel") -> Iterator[Row]:
    from tokengrams import MemmapIndex

    source = corpora.kernel_ids() if name == "kernel" else corpora.dictionary_ids()
    table = source.absolute().with_suffix(".tokengrams")
    if not table.exists():
        apart(peers.build_tokengrams, source, folder / "table")
        (folder / "table").rename(table)
    mmmonkey.build(source, folder / "a.mmk", dtype="uint16", separator=SEPARATOR)
    index, peer = mmmonkey.open(folder / "a.mmk"), MemmapIndex(str(source), str(table))
    grams = draw(np.fromfile(source, "<u2"), 10_000, 32)
    yield from following(index, peer, grams)
    yield from smoothed(index, peer, grams)


def following(index: mmmonkey.Index, peer: Any, grams: np.ndarray) -> Iterator[Row]:
    for length in 4, 2:
        contexts = grams[:1000, :length]
        theirs, tables = best(lambda c=contexts: peer.batch_count_next(c.tolist()), 2)
        for threads, cores, target in (None, "all cores", 150), (1, "one thread", None):
            ours, found = best(lambda c=contexts, t=threads: index.next_many(c, threads=t), 9)
            work = f"`next_many`, 1,000 contexts of {length}, {cores}"
            yield faster(work, ours, "`batch_count_next`", theirs, target)
        for (low, high), ends, table in zip(
            pairwise(found.bounds), found.ends, tables, strict=True
        ):
            counts = np.bincount(found.ids[low:high], found.counts[low:high], len(table))
            counts[SEPARATOR] = ends
            agree("continuations", counts.tolist(), table)
    for work, call in {
        "`next_many(top=10, longest=True)`": lambda: index.next_many(grams, 10, longest=True),
        "`draft` of 5 tokens": lambda: mmmonkey.draft(index, np.roll(grams, 4, axis=1)),
    }.items():
        yield Row(f"{work}, a context of 32", duration(best(call)[0] / len(grams)), "", "")


def smoothed(index: mmmonkey.Index, peer: Any, grams: np.ndarray) -> Iterator[Row]:
    """tokengrams smooths raw counts, so its probabilities are not those of Kneser-Ney."""
    batches = np.split(grams[:2560, :4], 10)
    peer.get_smoothed_probs([0])  # it counts its unigrams once
    theirs, _ = best(lambda: len(peer.batch_get_smoothed_probs(batches[0].tolist())), 1)
    model = mmmonkey.KneserNey(index, 5)
    times = [best(lambda b=batch: model.logprobs(b, SIZE, END), 1)[0] for batch in batches]
    again, found = best(lambda: model.logprobs(batches[0], SIZE, END))
    for row, gram in zip(found, grams, strict=False):
        expected = np.log(model.probability(gram[:4], gram[4]))
        agree("log-probabilities", bool(abs(row[gram[4]] - expected) < 1e-4), True)
    for when, ours in ("first", times[0]), ("next 9", np.mean(times[1:])), ("same again", again):
        work = f"`logprobs`, 256 contexts of 4, the {when}"
        yield faster(work, ours, "`batch_get_smoothed_probs`", theirs, 100)
    seconds, _ = best(lambda: model.score_ids(grams))
    yield Row("`score_ids`, a token", duration(seconds / grams.size), "", "")
