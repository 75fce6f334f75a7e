"""The compact form of GPT-2 ids, beside sdsl-lite's FM-index and, from a cold disk, infini-gram.

The FM-index samples as many positions as we do. With compressed bit vectors it is at its smallest,
and with plain ones at its fastest. It builds on one thread, so beside it we do too. Its matches use
a suffix tree that is not counted in its size.

`compact:forms` sets the compact form beside the full one, and `compact:text` beside gzip. There,
words pay for their vocabulary, which is not compressed.
"""

import filecmp
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import mmmonkey

from . import corpora, peers, probes, queries
from .corpora import SEPARATOR
from .fm_index import BITS, FmIndex
from .measure import MMMONKEY, Row, agree, best, command, per_call, size, speed, warm
from .probes import Queries, coldly
from .queries import draw
from .scale import build, cold_infini_gram, cold_row


def rows(folder: Path, choice: str = "go") -> Iterator[Row]:
    others = {"text": text_sizes, "forms": beside_full}
    return others[choice](folder) if choice in others else beside_peers(folder, choice)


def beside_peers(folder: Path, corpus: str) -> Iterator[Row]:
    source, ours = corpora.ids(corpus), folder / "ids.mmk"
    ids = np.fromfile(source, "<u2")
    grams = draw(ids, 20_000, 5)
    building, _ = best(lambda: probes.build_ids(source, ours, compact=True, threads=1), 1)
    few = grams[:200].tolist()
    theirs = cold_infini_gram(peers.kept_infini_gram(source), few)
    yield cold_row("Count, cold", coldly(ours, probes.counts, few), "infini-gram", theirs, 2)
    warm([ours])
    index = mmmonkey.open(ours)
    tokens = index.info.tokens
    for kind in BITS:
        peer = FmIndex(ids, kind, folder)
        yield speed("Build, one thread", building, peer.name, peer.seconds)
        yield size("Size", index.info.bytes / tokens, peer.name, peer.bytes / tokens, "B/token")
        yield from queries.counting(index, peer, grams)
        yield from queries.following(index, peer, grams[:200, :4])
        yield queries.matching(index, peer, corpora.unseen_ids(corpus))
        yield from locating(index, peer, ids, grams[index.count_many(grams) < 100][:200])


def locating(
    index: mmmonkey.Index, peer: FmIndex, ids: np.ndarray, rare: np.ndarray
) -> Iterator[Row]:
    """We have one try, since an `Index` remembers the positions that it has found."""
    ends = np.flatnonzero(ids == SEPARATOR)
    theirs, hits = peer.hits(rare)
    seconds, found = per_call(lambda q: mmmonkey.find_documents(index, [q]), rare.tolist(), 1)
    expected = [np.unique(ends.searchsorted(places)).tolist() for places in hits]
    agree("documents", [numbers.tolist() for numbers in found], expected)
    yield speed("The documents that hold a rare 5-gram", seconds, peer.name, theirs)

    numbers = np.linspace(1, len(ends) - 1, 50, dtype=int).tolist()
    times, texts = zip(*(peer.excerpt(ends[n - 1] + 1, ends[n]) for n in numbers), strict=True)
    seconds, found = per_call(index.document, numbers, 1)
    agree("texts", [document.text.tolist() for document in found], list(texts))
    yield speed("Read a document", seconds, peer.name, np.mean(times))


def beside_full(folder: Path) -> Iterator[Row]:
    source, ours, full = corpora.ids("kernel"), folder / "ids.mmk", folder / "full.mmk"
    grams, usual = draw(np.fromfile(source, "<u2"), 20_000, 5).tolist(), build(source, full)
    yield beside(
        "Build from the full file",
        command(MMMONKEY, "build", full, ours, "--compact").seconds,
        usual.seconds,
    )
    run = command(MMMONKEY, "build", ours, folder / "expanded.mmk")
    agree("the expanded file", filecmp.cmp(full, folder / "expanded.mmk", shallow=False), True)
    yield beside("Expand", run.seconds, usual.seconds)
    works = {
        "Count": (probes.counts, grams),
        "Count in a batch": (probes.batch, grams),
        "`next`, context of 2": (probes.following, [gram[:2] for gram in grams[:100]]),
        "`next`, context of 4": (probes.following, [gram[:4] for gram in grams[:500]]),
        "`find`": (probes.hits, grams[:50]),
        "`sample`, 200 tokens": (probes.samples, [gram[:4] for gram in grams[:100]]),
        "`document`": (documents, [[number] for number in range(0, 4000, 40)]),
    }
    timed = (probes.warmly(path, list(works.values())) for path in (ours, full))
    for name, own, usual in zip(works, *timed, strict=True):
        agree(name, own.answers, usual.answers)
        yield beside(name, own.seconds, usual.seconds)
    (own, profile), (usual, expected) = (
        best(lambda path=path: mmmonkey.entropy_profile(mmmonkey.open(path), 5), 1)
        for path in (ours, full)
    )
    agree("entropy", profile, expected)
    yield beside("Entropy, orders 1 to 5", own, usual)


def documents(index: mmmonkey.Index, numbers: Queries) -> list[bytes]:
    return [np.asarray(index.document(number).text).tobytes() for [number] in numbers]


def beside(work: str, ours: float, usual: float) -> Row:
    return speed(work, ours, "full", usual)


def text_sizes(folder: Path) -> Iterator[Row]:
    """Each file has its original text too."""
    texts = [
        ("100 MB of the kernel", corpora.kernel(), 600_000_000, 100_000_000, 0.44),
        ("the dictionary", corpora.dictionary(), 0, 10**9, None),
        ("5 MB of the dictionary", corpora.dictionary(), 20_000_000, 5_000_000, 0.5),
    ]
    source, target = folder / "text.txt", folder / "text.mmk"
    for name, path, start, length, most in texts:
        with open(path, "rb") as file:
            file.seek(start)
            source.write_bytes(text := file.read(length).decode(errors="ignore").encode())
        peer = f"gzip {len(zlib.compress(text)) / len(text):.3f}"
        for unit in "char", "byte", "word":
            share = mmmonkey.build(source, target, unit=unit, compact=True).bytes / len(text)
            row = Row(f"Size of {name}, `--unit {unit}`", f"{share:.3f} of the text", peer, "")
            yield row._replace(target=f"≤ {most}", met=share <= most) if most else row
