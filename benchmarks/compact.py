"""The compact form, beside the full one and infini-gram."""

import filecmp
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import mmmonkey

from . import corpora, peers, probes
from .corpora import SEPARATOR
from .engines import draw
from .measure import MMMONKEY, Row, agree, apart, best, command, duration, faster, warm, within
from .probes import Queries, coldly
from .scale import CORPORA, build, cold_infini_gram, cold_row
from .searching import unseen_ids

CREATIVITY = "infini-gram `creativity`"


def rows(folder: Path, choice: str = "kernel") -> Iterator[Row]:
    others = {"text": text_sizes, "forms": beside_full}
    return others[choice](folder) if choice in others else beside_targets(folder, choice)


def beside_targets(folder: Path, corpus: str) -> Iterator[Row]:
    source = CORPORA[corpus]().absolute()
    ids = np.fromfile(source, "<u2")
    grams, tokens = draw(ids, 20_000, 5).tolist(), int(np.count_nonzero(ids != SEPARATOR))
    ours, full, infini = folder / "ids.mmk", folder / "full.mmk", peers.kept_infini_gram(source)[0]
    usual, run = build(source, full), build(source, ours, "--compact")
    yield within(f"Build the {corpus}", run.seconds, "full", usual.seconds, 1.5)
    size, theirs = (path.stat().st_size / tokens for path in (ours, full))
    yield Row("Size", f"{size:.3f} B/token", f"full {theirs:.2f}", "", "≤ 0.8", size <= 0.8)
    warm([ours, *infini.iterdir()])
    yield from apart(beside_infini_gram, ours, infini, grams, longest_document(ids))
    timed, theirs = coldly(ours, probes.counts, grams[:200]), cold_infini_gram(infini, grams[:200])
    yield cold_row("Count, cold", timed, "infini-gram", theirs, 2)


def longest_document(ids: np.ndarray) -> list[int]:
    ends = np.flatnonzero(ids == SEPARATOR)
    longest = np.diff(ends).argmax()
    return ids[ends[longest] + 1 : ends[longest + 1]].tolist()


def beside_infini_gram(ours: Path, infini: Path, grams: Queries, copy: list[int]) -> list[Row]:
    index, engine = mmmonkey.open(ours), peers.open_infini_gram(infini)
    seconds, counts = best(lambda: probes.counts(index, grams))
    theirs, answers = best(lambda: [engine.count(gram)["count"] for gram in grams])
    agree("counts", counts, answers)
    found = [faster("Count, warm", seconds / len(grams), "infini-gram", theirs / len(grams), 15)]
    for name, text in ("novel text", unseen_ids()[:10_000]), ("a copied document", copy):
        found += leaks(ours, engine, name, text)
    return found


def leaks(ours: Path, engine: Any, name: str, text: list[int]) -> Iterator[Row]:
    """Each try opens the index anew, so that it remembers nothing of the text."""
    theirs, answer = best(lambda: engine.creativity(text), 2)
    matching, found = best(lambda: mmmonkey.open(ours).matches(text))
    starts = np.arange(1, len(text) + 1) - found.lengths
    agree("matches", starts.searchsorted(np.arange(len(text)), "right").tolist(), answer["rs"])
    overlapping, _ = best(lambda: list(mmmonkey.overlap(mmmonkey.open(ours), [text], threads=1)))
    for verb, seconds in ("matches", matching), ("overlap", overlapping):
        yield faster(
            f"`{verb}`, a token of {name}", seconds / len(text), CREATIVITY, theirs / len(text), 5
        )


def beside_full(folder: Path) -> Iterator[Row]:
    source, ours, full = corpora.kernel_ids().absolute(), folder / "ids.mmk", folder / "full.mmk"
    grams, usual = draw(np.fromfile(source, "<u2"), 20_000, 5).tolist(), build(source, full)
    yield slower(
        "Build from the full file",
        command(MMMONKEY, "build", full, ours, "--compact").seconds,
        usual.seconds,
    )
    run = command(MMMONKEY, "build", ours, folder / "expanded.mmk")
    agree("the expanded file", filecmp.cmp(full, folder / "expanded.mmk", shallow=False), True)
    yield slower("Expand", run.seconds, usual.seconds)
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
        yield slower(name, own.seconds, usual.seconds)
    (own, profile), (usual, expected) = (
        best(lambda path=path: mmmonkey.entropy_profile(mmmonkey.open(path), 5), 1)
        for path in (ours, full)
    )
    agree("entropy", profile, expected)
    yield slower("Entropy, orders 1 to 5", own, usual)


def documents(index: mmmonkey.Index, numbers: Queries) -> list[bytes]:
    return [np.asarray(index.document(number).text).tobytes() for [number] in numbers]


def slower(work: str, ours: float, usual: float) -> Row:
    return Row(
        work, duration(ours), f"full {duration(usual)}", f"{ours / usual:,.1f} times as long"
    )


def text_sizes(folder: Path) -> Iterator[Row]:
    """Each file has its original text too."""
    texts = [
        ("100 MB of the kernel", corpora.kernel(), 600_000_000, 100_000_000, 0.44),
        ("the dictionary", corpora.dictionary(), 0, 10**9, None),
        ("5 MB of the dictionary", corpora.dictionary(), 20_000_000, 5_000_000, 0.5),
    ]
    source, target = folder / "text.txt", folder / "text.mmk"
    for name, path, start, size, most in texts:
        with open(path, "rb") as file:
            file.seek(start)
            source.write_bytes(text := file.read(size).decode(errors="ignore").encode())
        peer = f"gzip {len(zlib.compress(text)) / len(text):.3f}"
        for unit in "char", "byte", "word":
            share = mmmonkey.build(source, target, unit=unit, compact=True).bytes / len(text)
            row = Row(f"Size of {name}, `--unit {unit}`", f"{share:.3f} of the text", peer, "")
            yield row._replace(target=f"≤ {most}", met=share <= most) if most else row
