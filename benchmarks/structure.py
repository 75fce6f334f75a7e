"""Chunks and bags on the reference data, beside published figures.

Each text has its spaces taken out, and a line is a document. Punctuation stays, and counts as part
of its word, except in the Chinese, where it is a word. Bags are scored over tokens against the
universal tags. The peers are not run here: the figures for Brent are published (Zhikov and others,
2010, for the first), and those for Brown are from another machine with two cores.
"""

import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import v_measure_score
from sklearn.metrics.cluster import contingency_matrix

import mmmonkey

from .measure import Row, duration

# Each text, its encoding, what has been published for it, and our target.
TEXTS = [
    ("brent/phonemes.txt", "utf-8", "entropy with MDL 75.4, adaptor grammars 87", 87),
    ("primers/primer.txt", "utf-8", "", None),
    ("primers/first-reader.txt", "cp1252", "", None),
    ("primers/second-reader.txt", "utf-8", "", None),
    ("brown/words.txt", "utf-8", "", None),
    ("entropy/latin_secreta_secretorum.txt", "utf-8", "", None),
    ("entropy/wiki_gothic.txt", "utf-8", "", None),
    ("ud/zh_gsdsimp-ud-dev.conllu", "utf-8", "", 55),
]


def rows(folder: Path) -> Iterator[Row]:
    if not (data := os.environ.get("MMMONKEY_REFERENCE_DATA")):
        raise SystemExit("This suite needs MMMONKEY_REFERENCE_DATA; see docs/architecture.md.")
    for name, encoding, published, target in TEXTS:
        lines = sentences(Path(data, name), encoding)
        mmmonkey.build_from(lines, folder / "a.mmk", spaces="drop")
        marks, seconds = {}, {}
        for method in "lexicon", "entropy":
            began = time.perf_counter()
            marks[method] = (
                100 * mmmonkey.Chunker(mmmonkey.open(folder / "a.mmk"), method).score(lines)[0].f
            )
            seconds[method] = duration(time.perf_counter() - began)
        result = f"token F {marks['lexicon']:.1f}; by entropy {marks['entropy']:.1f}"
        row = Row(f"`chunk`, {name}", seconds["lexicon"], published, result)
        yield row._replace(target=str(target), met=marks["lexicon"] >= target) if target else row
    yield bags(Path(data, "brown"), folder / "a.mmk")


def sentences(path: Path, encoding: str) -> list[str]:
    text = path.read_text(encoding)
    if path.suffix != ".conllu":
        return text.splitlines()
    return [
        " ".join(re.findall(r"(?m)^\d+\t([^\t]+)", each)) for each in text.strip().split("\n\n")
    ]


def bags(brown: Path, path: Path) -> Row:
    """The worst of five seeds, with the time to index the text."""
    words, tags = ((brown / f"{name}.txt").read_text().split() for name in ("words", "tags"))
    truth, runs = np.unique(tags, return_inverse=True)[1], []
    for seed in range(5):
        began = time.perf_counter()
        mmmonkey.build(brown / "words.txt", path, unit="whitespace", documents="line")
        found = mmmonkey.bags(mmmonkey.open(path), 50, seed=seed)
        seconds = time.perf_counter() - began
        bag_of = {word: number for number, bag in enumerate(found) for word in bag.words}
        labels = list(map(bag_of.get, words))
        share = contingency_matrix(truth, labels).max(axis=0).sum() / len(truth)
        runs.append((share, v_measure_score(truth, labels), -seconds))
    share, measure, seconds = np.abs(np.min(runs, axis=0))
    return Row(
        "`build` and `bags --count 50`, Brown",
        duration(seconds),
        "Liang's Brown clustering 0.833, 0.590, 13.9 s; ClusterCat 0.837, 0.582, 6.5 s",
        f"many-to-one {share:.3f}, V-measure {measure:.3f}",
        "0.84, 0.59",
        bool(share >= 0.84 and measure >= 0.59 and seconds < 6.5),
    )
