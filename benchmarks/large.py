"""The whole kernel corpus as letters: built with and without a budget, and queried in 500 MB."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import mmmonkey

from . import corpora
from .measure import MMMONKEY, Row, Run, agree, command, duration, within

QUERIES = [
    ("count", "spin_lock_irqsave"),
    ("next", "spin_", "--top", "5"),
    ("sample", "-n", "5"),
    ("entropy", "-n", "1-12"),
    ("entropy", "-n", "1000"),
]


def rows(folder: Path) -> Iterator[Row]:
    source, whole, parted = corpora.kernel(), folder / "whole.mmk", folder / "parted.mmk"
    unlimited = command(MMMONKEY, "build", source, whole)
    yield Row("`build`", duration(unlimited.seconds), "", megabytes(unlimited))
    for verb, *arguments in QUERIES:
        run = command(MMMONKEY, verb, whole, *arguments, "--json", data_limit=500_000_000)
        if verb == "count":
            expected = source.read_bytes().count(arguments[0].encode())
            agree("count", json.loads(run.output)["count"], expected)
        work = f"`{verb} {' '.join(arguments)}`"
        yield Row(work, duration(run.seconds), "", megabytes(run), "runs in 500 MB", True)
    expected = answers(whole, source)
    whole.unlink()

    limited = command(MMMONKEY, "build", source, parted, "--memory", "1G", data_limit=1 << 30)
    agree("one sort and parts", answers(parted, source), expected)
    work = f"`build --memory 1G`: {mmmonkey.open(parted).info.parts} parts, {megabytes(limited)}"
    yield within(work, limited.seconds, "no budget", unlimited.seconds, 1.5)
    parted.unlink()

    with open(source, encoding="utf-8") as file:
        (folder / "start.txt").write_text(file.read(100_000_000), "utf-8")
    for large, flags in (unlimited, []), (limited, ["--memory", "1G"]):
        small = command(MMMONKEY, "build", folder / "start.txt", whole, *flags)
        work = f"`{' '.join(['build', *flags])}`, a million letters of 1.2 GB"
        each = large.seconds / source.stat().st_size * 1e6
        yield within(work, each, "of 100 MB", small.seconds / 100, 1.5)


def megabytes(run: Run) -> str:
    return f"{run.peak / 1e6:,.0f} MB"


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
