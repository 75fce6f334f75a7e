"""GPT-2 ids on every core, in little memory and from a cold disk.

Cold means that the files were dropped from the page cache before they were opened. infini-gram is
timed with and without its prefetching, and the faster counts. It has no call for a batch, so there
it is also called from 16 threads. A cold batch of ours reads about three pages a query.

The serial share is Karp and Flatt's, and the prediction is Amdahl's law. A change of a twentieth
in either time moves that share by ten points. The rows against the released version need
`MMMONKEY_RELEASED_PYTHON`, the path of a Python that has it installed.
"""

import filecmp
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

import mmmonkey

from . import corpora, flips, peers, probes, released
from .corpora import SEPARATOR
from .measure import MMMONKEY, Row, Run, agree, apart, command, duration, speed, warm, within
from .probes import Queries, Timed, coldly
from .queries import draw

LITTLE_MEMORY = "120M"
FILES = 16
RELEASED = "the released version"


def rows(folder: Path, corpus: str = "go") -> Iterator[Row]:
    source = corpora.ids(corpus)
    ids = np.fromfile(source, "<u2")
    grams = draw(ids, 50_000, 5).tolist()
    ours, little, many = folder / "ids.mmk", folder / "little.mmk", folder / "many"
    infini = peers.kept_infini_gram(source)

    one, two = build(source, little, "--threads", 1), build(source, ours, "--threads", 2)
    agree("the files of one thread and two", filecmp.cmp(little, ours, shallow=False), True)
    yield speed("Build, two threads", two.seconds, "one thread", one.seconds, 1.7)
    yield amdahl(one.seconds, two.seconds)

    yield in_little_memory(source, little)
    build_folder(ids, many)
    yield from cold_counts(little, many, infini, grams)
    if released.PYTHON:
        old = folder / "released.mmk"
        released.run(probes.build_ids, source, old)
        yield cold_next(ours, old, [gram[:2] for gram in grams[:200]])
        yield from warm_queries(ours, old, grams)
    yield flipped_bits(folder, corpus)


def build(source: Path, target: Path, *flags: object) -> Run:
    target.unlink(missing_ok=True)
    warm([source])
    flags += "--dtype", "uint16", "--separator", SEPARATOR
    return command(MMMONKEY, "build", source, target, *flags)


def amdahl(one: float, two: float) -> Row:
    """Karp and Flatt's serial share. It takes in start-up, the disk, and waits for memory."""
    serial = min(max(2 * two / one - 1, 0), 1)
    gains = (f"{1 / (serial + (1 - serial) / cores):.1f}x on {cores} cores" for cores in (16, 64))
    return Row("The build's serial share", f"{serial:.1%}", "", f"predicts {' and '.join(gains)}")


def in_little_memory(source: Path, target: Path) -> Row:
    run = build(source, target, "--memory", LITTLE_MEMORY)
    with mmmonkey.open(target) as index:
        parts = index.info.parts
    work, result = f"`build --memory {LITTLE_MEMORY}`", f"{run.peak >> 20}M; parts: {parts}"
    return Row(work, duration(run.seconds), "", result, "1 part", parts == 1)


def build_folder(ids: np.ndarray, folder: Path) -> None:
    folder.mkdir()
    ends = np.flatnonzero(ids == SEPARATOR) + 1
    cuts = ends[np.arange(1, FILES) * len(ends) // FILES]
    for number, some in enumerate(np.split(ids, cuts)):
        mmmonkey.build_from([some], folder / f"{number:02}.mmk", separator=SEPARATOR)


def cold_counts(little: Path, many: Path, infini: Path, grams: Queries) -> Iterator[Row]:
    few, more = grams[:200], grams[:2000]
    theirs = cold_infini_gram(infini, few)
    work = f"Cold counts, one by one, built in {LITTLE_MEMORY}"
    yield cold_row(work, coldly(little, probes.counts, few), "infini-gram", theirs, 6)
    work = f"Cold counts, one by one, over {FILES} files"
    yield cold_row(work, coldly(many, probes.counts, few), "infini-gram", theirs, 1.2)
    theirs = min(cold_infini_gram(infini, more, threads) for threads in (1, 16))
    work = f"Cold counts in a batch of {len(more):,}, built in {LITTLE_MEMORY}"
    yield cold_row(work, coldly(little, probes.batch, more), "infini-gram", theirs, 25)


def cold_infini_gram(folder: Path, queries: Queries, threads: int = 1) -> Timed:
    def counts(engine: Any, queries: Queries) -> list[int]:
        def share(first: int) -> list[int]:
            return [engine.count(query)["count"] for query in queries[first : first + step]]

        step = -(-len(queries) // threads)
        with ThreadPoolExecutor(threads) as pool:
            return list(chain.from_iterable(pool.map(share, range(0, len(queries), step))))

    openers = (partial(peers.open_infini_gram, prefetch=prefetch) for prefetch in (False, True))
    return min(coldly(folder, counts, queries, opener) for opener in openers)


def cold_next(ours: Path, old: Path, contexts: Queries) -> Row:
    theirs = released.run(coldly, old, probes.following, contexts)
    timed = coldly(ours, probes.following, contexts)
    return cold_row("Cold `next`, context of 2", timed, RELEASED, theirs, 2.5)


def cold_row(work: str, ours: Timed, peer: str, theirs: Timed, target: float) -> Row:
    agree(work, ours.answers, theirs.answers)
    row = speed(work, ours.seconds, peer, theirs.seconds, target)
    read = f"reads {ours.read / 1e3:,.0f} KB against {theirs.read / 1e3:,.0f}"
    return row._replace(result=f"{row.result}; {read}")


def warm_queries(ours: Path, old: Path, grams: Queries) -> Iterator[Row]:
    works = {
        "count": (probes.counts, grams),
        "count in a batch": (probes.batch, grams),
        "`next`, context of 2": (probes.following, [gram[:2] for gram in grams[:500]]),
        "`next`, context of 4": (probes.following, [gram[:4] for gram in grams[:2000]]),
        "`matches`, 1,000 tokens": (
            probes.matches,
            np.reshape(grams[:10_000], (-1, 1000)).tolist(),
        ),
        "`find`": (probes.hits, grams[:100]),
        "`sample`, 200 tokens": (probes.samples, [gram[:4] for gram in grams[:200]]),
    }
    asked, new_turns, old_turns = list(works.values()), [], []
    for _ in range(3):  # in turns, so that a slow moment of the machine does not fall on one alone
        new_turns.append(apart(probes.warmly, ours, asked))
        old_turns.append(released.run(probes.warmly, old, asked))
    for number, name in enumerate(works):
        new, before = (min(turn[number] for turn in turns) for turns in (new_turns, old_turns))
        agree(name, new.answers, before.answers)
        yield within(f"Warm {name}", new.seconds, RELEASED, before.seconds, 1.1)


def flipped_bits(folder: Path, corpus: str) -> Row:
    text = next(corpora.pieces(corpus, 20_000, 1))
    found, peer = flips.outcomes(text, folder), ""
    if released.PYTHON:
        (folder / "released").mkdir()
        peer = f"{RELEASED} {released.run(flips.outcomes, text, folder / 'released')['silent']}"
    work, silent = "Flipped bits that change an answer silently", found["silent"]
    result = f"{found['refused']} refused, {found['harmless']} harmless"
    return Row(work, f"{silent} of {flips.FLIPS}", peer, result, "0", silent == 0)
