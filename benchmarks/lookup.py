"""Batches for other tools, on GPT-2 ids, with contexts from random positions.

No peer gives these answers: tokengrams' smoothing is not Kneser-Ney's. So `logprobs` is checked
against our own `probability`. A model's first batch lists the tables of the frequent contexts.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import mmmonkey

from . import corpora, probes
from .measure import Row, agree, alone, best
from .peers import END
from .queries import draw

SIZE = END + 1


def rows(folder: Path, corpus: str = "kernel") -> Iterator[Row]:
    probes.build_ids(source := corpora.ids(corpus), folder / "a.mmk")
    index, grams = mmmonkey.open(folder / "a.mmk"), draw(np.fromfile(source, "<u2"), 10_000, 32)
    for work, call in {
        "`next_many(top=10, longest=True)`": lambda: index.next_many(grams, 10, longest=True),
        "`draft` of 5 tokens": lambda: mmmonkey.draft(index, np.roll(grams, 4, axis=1)),
    }.items():
        yield alone(f"{work}, a context of 32", best(call)[0] / len(grams))
    yield from smoothed(index, grams)


def smoothed(index: mmmonkey.Index, grams: np.ndarray) -> Iterator[Row]:
    batches, model = np.split(grams[:2560, :4], 10), mmmonkey.KneserNey(index, 5)
    times = [best(lambda b=batch: model.logprobs(b, SIZE, END), 1)[0] for batch in batches]
    again, found = best(lambda: model.logprobs(batches[0], SIZE, END))
    for row, gram in zip(found, grams, strict=False):
        expected = np.log(model.probability(gram[:4], gram[4]))
        agree("log-probabilities", bool(abs(row[gram[4]] - expected) < 1e-4), True)
    for when, ours in ("first", times[0]), ("next 9", np.mean(times[1:])), ("same again", again):
        yield alone(f"`logprobs`, 256 contexts of 4, the {when}", ours)
    yield alone("`score_ids`, a token", best(lambda: model.score_ids(grams))[0] / grams.size)
