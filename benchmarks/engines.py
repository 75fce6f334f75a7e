"""The kernel corpus as GPT-2 ids, beside infini-gram, tokengrams and NumPy."""

from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import mmmonkey

from . import corpora, peers, searching
from .corpora import SEPARATOR
from .measure import MMMONKEY, Row, agree, apart, best, command, evict, faster, per_call, warm


def rows(folder: Path) -> Iterator[Row]:
    from tokengrams import MemmapIndex

    source = corpora.kernel_ids()
    ids = np.fromfile(source, "<u2")
    ours, infini, table = folder / "ids.mmk", folder / "infini-gram", folder / "tokengrams.idx"
    grams = draw(ids, 100_000, 5)

    yield from building(source, ours, infini, table)
    # Read anew, files may be cached in huge pages, which suits tokengrams better than its build.
    evict(files := [ours, source, table, *infini.iterdir()])
    warm(files)
    opening, tokengrams = best(lambda: MemmapIndex(str(source), str(table)), 1)
    yield faster("Open", best(lambda: mmmonkey.open(ours))[0], "tokengrams", opening, 1000)
    with mmmonkey.open(ours) as index:
        yield from counting(index, peers.open_infini_gram(infini), tokengrams, grams)
        yield from following(index, tokengrams, grams)
        yield sampling(index, tokengrams, grams)
        yield from whole_corpus(index, ids)
        yield from searching.rows(index, peers.open_infini_gram(infini), ids, grams)


def draw(ids: np.ndarray, count: int, length: int) -> np.ndarray:
    """N-grams from random positions."""
    windows = sliding_window_view(ids, length)
    drawn = windows[np.random.default_rng(0).integers(len(windows), size=2 * count)]
    return drawn[(drawn != SEPARATOR).all(axis=1)][:count]


def building(source: Path, ours: Path, infini: Path, table: Path) -> Iterator[Row]:
    times = {
        "infini-gram": apart(peers.build_infini_gram, source, infini),
        "tokengrams": apart(peers.build_tokengrams, source, table),
    }
    run = command(MMMONKEY, "build", source, ours, "--dtype", "uint16", "--separator", SEPARATOR)
    for peer, seconds in times.items():
        yield faster("Build from ids", run.seconds, peer, seconds, 5)
    info = mmmonkey.open(ours).info
    memory, size = run.peak / info.tokens, info.bytes / info.tokens
    yield Row("Peak build memory", f"{memory:.1f} B/token", "", "", "≤ 10", memory <= 10)
    sizes = {
        "infini-gram": sum(path.stat().st_size for path in infini.iterdir()),
        "tokengrams": source.stat().st_size + table.stat().st_size,
    }
    theirs = ", ".join(f"{peer} {total / info.tokens:.1f}" for peer, total in sizes.items())
    yield Row("File size", f"{size:.2f} B/token", theirs, "", "≤ 7", size <= 7)


def counting(
    index: mmmonkey.Index, infini: Any, tokengrams: Any, grams: np.ndarray
) -> Iterator[Row]:
    queries = grams.tolist()
    single, counts = per_call(index.count, queries)
    theirs, answers = per_call(infini.count, queries)
    agree("counts", counts, [answer["count"] for answer in answers])
    yield faster("Count a 5-gram", single, "infini-gram", theirs, 50)
    contains, answers = per_call(tokengrams.contains, queries)
    agree("presence", [count > 0 for count in counts], answers)
    yield faster("Count a 5-gram", single, "tokengrams `contains`", contains, 5)
    for threads, name, target in (1, "one thread", 6), (None, "all cores", 25):
        seconds, batch = best(lambda threads=threads: index.count_many(grams, threads))
        agree("batch counts", batch.tolist(), counts)
        work = f"Count 5-grams in a batch, {name}"
        yield faster(work, seconds / len(grams), "tokengrams `contains`", contains, target)

    unseen = np.column_stack([grams[:, :3], np.roll(grams[:, 3:], 1, axis=0)]).tolist()
    single, counts = per_call(index.count, unseen)
    contains, answers = per_call(tokengrams.contains, unseen)
    agree("presence", [count > 0 for count in counts], answers)
    yield faster("Count a spliced 5-gram", single, "tokengrams `contains`", contains, 2)


def following(index: mmmonkey.Index, tokengrams: Any, grams: np.ndarray) -> Iterator[Row]:
    for length, target in (1, 3), (4, 20):
        contexts = grams[:500, :length].tolist()
        # Keeping the answers would time the allocator.
        seconds, _ = per_call(lambda context: len(index.next(context)), contexts)
        theirs, _ = per_call(lambda context: len(tokengrams.count_next(context)), contexts)
        for context, (tokens, counts, ends) in zip(
            contexts, map(index.next, contexts), strict=True
        ):
            dense = np.zeros(SEPARATOR + 1, np.int64)
            dense[tokens], dense[SEPARATOR] = counts, ends
            agree("next tokens", dense.tolist(), tokengrams.count_next(context))
        yield faster(f"Next tokens, context of {length}", seconds, "tokengrams", theirs, target)


def sampling(index: mmmonkey.Index, tokengrams: Any, grams: np.ndarray) -> Row:
    prompts = grams[:400, :4].tolist()
    seconds, ours = per_call(lambda prompt: mmmonkey.sample(index, 5, 200, prompt=prompt), prompts)
    theirs, texts = per_call(lambda p: tokengrams.sample_unsmoothed(p, 5, 200, 1)[0], prompts[:50])
    for text in ours:
        agree("samples", True, all(map(tokengrams.contains, sliding_window_view(text, 5).tolist())))
    ours_each = seconds / mean(len(text) - 4 for text in ours)
    theirs_each = theirs / mean(len(text) - 4 for text in texts)
    return faster("Sample a token at order 5", ours_each, "tokengrams", theirs_each, 50)


def whole_corpus(index: mmmonkey.Index, ids: np.ndarray) -> Iterator[Row]:
    # Four ids are one 64-bit word, so NumPy's keys are ready before its clock starts.
    inside = (sliding_window_view(ids, 4) != SEPARATOR).all(axis=1)
    keys = np.ndarray(len(inside), "<u8", ids, strides=(2,))[inside]
    theirs, (grams, counts) = best(lambda: np.unique(keys, return_counts=True))

    seconds, profile = best(lambda: mmmonkey.entropy_profile(index, 32))
    shares = counts / counts.sum()
    expected = len(counts), round(float(-shares @ np.log2(shares)), 8)
    agree("entropy", (profile[3].distinct, round(profile[3].block, 8)), expected)
    yield faster("Entropy, orders 1 to 32", seconds, "`numpy.unique`, order 4,", theirs, 10)

    seconds, top = best(lambda: list(mmmonkey.ngrams(index, 4, 100)))
    expected = [(grams[i : i + 1].view("<u2").tolist(), counts[i]) for i in counts.argsort()[-100:]]
    agree("n-grams", sorted((text.tolist(), count) for text, count in top), sorted(expected))
    yield faster("The top 100 4-grams", seconds, "`numpy.unique`", theirs, 10)
