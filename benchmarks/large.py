"""The whole kernel corpus as letters, beside a tenth of it; then built in a budget.

`build`, `verify --deep`, `repeats` and `entropy` at a high order take more than ten times as long
on the whole. A larger corpus repeats itself more, and the rows with long matches are the ones that
they work on. They also read at random, which costs more once the processor's caches hold little of
what they read. That is one step up: a token of the suite `huge` costs no more than one of this.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import mmmonkey

from . import corpora, growth, released
from .measure import MMMONKEY, Row, agree, command, warm, within


def rows(folder: Path) -> Iterator[Row]:
    source, whole, parted = corpora.kernel(), folder / "whole.mmk", folder / "parted.mmk"
    unlimited = command(MMMONKEY, "build", source, whole)
    counted = command(MMMONKEY, "count", whole, "spin_lock_irqsave", "--json").output
    agree("count", json.loads(counted)["count"], source.read_bytes().count(b"spin_lock_irqsave"))
    yield from growth.beside_a_tenth(source, whole, unlimited, [], growth.FOR_LETTERS)
    if released.PYTHON:
        old = folder / "old.mmk"
        command(Path(released.PYTHON).with_name("mmmonkey"), "build", source, old)
        yield first_score(whole, old, folder / "text.txt")
        old.unlink()
    expected = answers(whole, source)
    whole.unlink()

    limited = command(MMMONKEY, "build", source, parted, "--memory", "1G", data_limit=1 << 30)
    agree("with and without a budget", answers(parted, source), expected)
    parts = mmmonkey.open(parted).info.parts
    work = f"`build --memory 1G`: {parts} part, {limited.peak / 1e6:,.0f} MB"
    yield within(work, limited.seconds, "no budget", unlimited.seconds, 1.5)
    parted.unlink()


def first_score(ours: Path, old: Path, text: Path) -> Row:
    """Each release has its own index, with no side files yet."""
    runs = []
    for program, index in (MMMONKEY, ours), (Path(released.PYTHON).with_name("mmmonkey"), old):
        for side_file in index.parent.glob(f"{index.name}.*.stats"):
            side_file.unlink()
        warm([index])
        runs.append(command(program, "score", index, text, "--json"))
    bits = [json.loads(run.output)["bits_per_token"] for run in runs]
    agree("scores", round(bits[0] / bits[1], 4), 1)  # the text rules differ in a few letters
    seconds, theirs = (run.seconds for run in runs)
    return within("The first `score`", seconds, "the released version", theirs, 0.33)


def answers(path: Path, source: Path) -> list[object]:
    with open(source, "rb") as file, mmmonkey.open(path) as index:
        queries = []
        for place in np.random.default_rng(0).integers(index.info.tokens, size=2000).tolist():
            file.seek(place)
            queries.append(file.read(1 + place % 300).decode(errors="ignore"))
        return [
            index.count_many(queries).tolist(),
            [index.next(query[:6]).counts.tolist() for query in queries[:200]],
            index.matches("".join(queries[:20])).counts.tolist(),
            list(index.concordance(index.info.tokens // 2, 5000)),
            [
                (row.distinct, round(row.conditional, 9))
                for row in mmmonkey.entropy_profile(index, 4)
            ],
        ]
