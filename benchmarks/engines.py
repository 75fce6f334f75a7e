"""A full index of GPT-2 ids, beside infini-gram, tokengrams, sdsl-lite and NumPy.

Queries come from random positions. Work has a row for each peer, and the worst ratio counts.
Builds are timed in the library, as the peers' are, and our memory is that of the command.

- infini-gram sorts ready tokens, and answers without prefetching or sampling, which is its fastest
  exact way. Most of its time in a count is the fixed cost of a call, which a row gives. Its `ntd`
  and `creativity` are timed only to show that sdsl-lite is the stronger peer.
- tokengrams' `contains` only says whether a query occurs, and is far faster than its `count`. It is
  fastest when its files are cached in huge pages, so all files are read anew. Its next tokens,
  samples and probabilities are left out, since they mostly time its lists of 65,536 numbers. So is
  its opening, which takes seconds.
- NumPy is given its keys ready-packed. It needs no index, so our time includes the build.

A single count waits for memory up to three times in turn: for a key, a row and its text. In a batch
the waits overlap. The ratios of counts move more between runs than any others.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import mmmonkey

from . import corpora, peers, probes, queries, searching
from .corpora import SEPARATOR
from .fm_index import FmIndex
from .measure import Row, agree, alone, apart, best, evict, per_call, size, speed, warm
from .scale import build


def rows(folder: Path, corpus: str = "go") -> Iterator[Row]:
    from tokengrams import MemmapIndex

    source = corpora.ids(corpus)
    ids = np.fromfile(source, "<u2")
    ours, infini, table = folder / "ids.mmk", folder / "infini-gram", folder / "tokengrams.idx"
    grams, unseen = queries.draw(ids, 100_000, 5), corpora.unseen_ids(corpus)

    fm, run = FmIndex(ids, "plain", folder), build(source, ours)
    building, _ = best(lambda: probes.build_ids(source, ours), 2)
    index = mmmonkey.open(ours)
    tokens = index.info.tokens
    yield Row("Tokens", f"{tokens / 1e6:.1f} million", "", "")
    builds = {
        "infini-gram": apart(peers.build_infini_gram, source, infini),
        "tokengrams": peers.build_tokengrams(source, table),
        fm.name: fm.seconds,
    }
    for peer, seconds in builds.items():
        if seconds is None:
            yield Row(f"{peer}'s build", f"stopped after {peers.PATIENCE} s", "", "")
        else:
            yield speed("Build from ids", building, peer, seconds, 5)
    yield Row("Peak build memory", f"{run.peak / 1e6:,.0f} MB", "", "")
    for peer, files in {"infini-gram": infini.iterdir(), "tokengrams": [source, table]}.items():
        theirs = sum(path.stat().st_size for path in files)
        yield size("Size", index.info.bytes / tokens, peer, theirs / tokens, "B/token")
    index.close()

    evict(files := [ours, source, table, *infini.iterdir()])
    warm(files)
    yield opening(ours, infini, grams[0].tolist())
    index, engine = mmmonkey.open(ours), peers.open_infini_gram(infini)
    if builds["tokengrams"] is not None:
        yield from containing(index, MemmapIndex(str(source), str(table)), grams)
    yield from counting(index, engine, grams)
    yield from queries.counting(index, fm, grams)
    for contexts in grams[:200, :1], grams[:1000, :4]:
        yield from queries.following(index, fm, contexts)
        yield following(index, engine, contexts[: len(contexts) // 10], ids)
    yield queries.matching(index, fm, unseen)
    yield matching(index, engine, unseen)
    yield from whole_corpus(index, ids, building)
    yield from searching.rows(index, engine, ids, grams, unseen)


def opening(ours: Path, infini: Path, query: list[int]) -> Row:
    seconds, count = best(lambda: mmmonkey.open(ours).count(query), 9)
    theirs, answer = best(lambda: peers.open_infini_gram(infini).count(query), 9)
    agree("the first count", count, answer["count"])
    return speed("Open, and count once", seconds, "infini-gram", theirs)


def containing(index: mmmonkey.Index, tokengrams: Any, grams: np.ndarray) -> Iterator[Row]:
    seen = grams.tolist()
    spliced = np.column_stack([grams[:, :3], np.roll(grams[:, 3:], 1, axis=0)]).tolist()
    for work, asked, target in ("Count a spliced 5-gram", spliced, 2), (queries.COUNT, seen, 5):
        seconds, counts = per_call(index.count, asked)
        theirs, answers = per_call(tokengrams.contains, asked)
        agree("presence", [count > 0 for count in counts], answers)
        yield speed(work, seconds, "tokengrams `contains`", theirs, target)


def counting(index: mmmonkey.Index, infini: Any, grams: np.ndarray) -> Iterator[Row]:
    seen = grams.tolist()
    seconds, counts = per_call(index.count, seen)
    theirs, answers = per_call(infini.count, seen[:20_000])
    agree("counts", counts[:20_000], [answer["count"] for answer in answers])
    yield speed(queries.COUNT, seconds, "infini-gram", theirs)
    yield alone("infini-gram's count of an empty query", per_call(infini.count, [[]] * 1000)[0])
    seconds, _ = best(lambda: index.count_many(grams))
    yield alone(f"{queries.COUNT} in a batch, on all cores", seconds / len(grams))


def following(index: mmmonkey.Index, infini: Any, contexts: np.ndarray, ids: np.ndarray) -> Row:
    """Its engine is called directly, which spares it a dictionary for each token."""
    # It answers wrongly for the context that ends the corpus.
    asked = [c for c in contexts.tolist() if c != ids[-1 - len(c) : -1].tolist()]
    seconds, _ = per_call(lambda context: len(index.next(context)), asked)
    theirs, answers = per_call(lambda c: infini.engine.ntd(c, searching.UNLIMITED), asked, 1)
    for context, answer in zip(asked, answers, strict=True):
        table = {token: found.cont_cnt for token, found in answer.result_by_token_id.items()}
        if peers.END in table:
            table[SEPARATOR] = table.pop(peers.END)
        agree("next tokens", queries.next_table(index, context), table)
    return speed(queries.next_work(contexts), seconds, "infini-gram `ntd`", theirs)


def matching(index: mmmonkey.Index, infini: Any, text: list[int]) -> Row:
    """It gives, for each start, where the longest match ends."""
    seconds, found = best(lambda: index.matches(text))
    theirs, answer = best(lambda: infini.creativity(text), 2)
    starts = np.arange(1, len(text) + 1) - found.lengths
    agree("matches", starts.searchsorted(np.arange(len(text)), "right").tolist(), answer["rs"])
    return speed(queries.MATCH, seconds / len(text), "infini-gram `creativity`", theirs / len(text))


def whole_corpus(index: mmmonkey.Index, ids: np.ndarray, building: float) -> Iterator[Row]:
    # Four ids are one 64-bit word, so NumPy's keys are ready before its clock starts.
    inside = (sliding_window_view(ids, 4) != SEPARATOR).all(axis=1)
    keys = np.ndarray(len(inside), "<u8", ids, strides=(2,))[inside]
    theirs, (grams, counts) = best(lambda: np.unique(keys, return_counts=True))

    seconds, profile = best(lambda: mmmonkey.entropy_profile(index, 32))
    shares = counts / counts.sum()
    expected = len(counts), round(float(-shares @ np.log2(shares)), 8)
    agree("entropy", (profile[3].distinct, round(profile[3].block, 8)), expected)
    yield alone("Entropy, orders 1 to 32", seconds)

    seconds, top = best(lambda: list(mmmonkey.ngrams(index, 4, 100)))
    found = np.array([text for text, _ in top], "<u2").view("<u8").ravel()
    for expected in counts[grams.searchsorted(found)], np.sort(counts)[:-101:-1]:
        agree("n-grams", [count for _, count in top], expected.tolist())
    yield alone("The top 100 4-grams", seconds)
    yield speed("Build, and list the top 4-grams", building + seconds, "`numpy.unique`", theirs)
