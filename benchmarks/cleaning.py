"""Cleaning: beside a build of the same index, and beside datatrove.

Both sides go from two files to files of the same format, on every core, and neither side's imports
are timed. datatrove splits words at spaces, which is far quicker than its default. With Parquet,
much of each side's time is pyarrow's. An exact comparison judges both sides' near duplicates.

For passages the rules differ, so the answers do too, and the ratio is only a guide. We remove whole
duplicates, and whole lines inside a repeat of 50 words, with a temporary index whose build is in
our time. datatrove removes every repeated run of three lines, which is its quickest way.

Cleaning an index spells its text out again, which takes longest for letters. Name parts to run only
those, as in `cleaning:go:jsonl:near`.
"""

import json
import os
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from xopen import xopen

from . import corpora
from .jaccard import Neighbours
from .measure import (
    MMMONKEY,
    Row,
    Run,
    agree,
    apart,
    command,
    duration,
    quietly,
    speed,
    warm,
    within,
)

PEER = ["datatrove[io]==0.10.1", "regex", "spacy", "tokenizers", "xxhash<4"]
SIZE = 80_000_000  # bytes of the kernel
UNITS = {
    "words": ["--unit", "word"],
    "letters": [],
    "GPT-2": ["--tokenizer", corpora.GPT2],
}
ENDINGS = "jsonl", "jsonl.gz", "jsonl.zst", "parquet"
SHARE = 0.8
CUTTING = "--duplicates", "--cut-repeats"


def rows(folder: Path, corpus: str = "go", *parts: str) -> Iterator[Row]:
    texts = documents(corpus)
    write_records(source := folder / "corpus.jsonl", texts)
    for part in parts or (*UNITS, "copies", *ENDINGS, "near", "passages"):
        if part in UNITS:
            yield from beside_a_build(source, part)
        elif part in ENDINGS:
            yield whole_duplicates(folder, texts, part)
        else:
            others = {"copies": mostly_copies, "near": near_duplicates, "passages": passages}
            yield from others[part](folder, texts)


def documents(corpus: str) -> list[str]:
    """Of about 2 KB each, of which one in ten comes again."""
    texts = map(str.strip, corpora.pieces(corpus, 2000, SIZE))
    rng, texts = random.Random(0), list(filter(None, texts))
    for text in rng.sample(texts, len(texts) // 10):
        texts.insert(rng.randrange(len(texts)), text)
    return texts


def write_records(path: Path, texts: list[str], first: int = 0) -> None:
    records = [{"id": str(number), "text": text} for number, text in enumerate(texts, first)]
    if path.suffix == ".parquet":
        pq.write_table(pa.Table.from_pylist(records), path, row_group_size=5000)
    else:
        with xopen(path, "w", encoding="utf-8") as file:
            file.writelines(json.dumps(record) + "\n" for record in records)
    warm([path])


def records_in(folder: Path) -> dict[int, str]:
    """Each one's text, by its id."""
    records = []
    for path in sorted(folder.iterdir()):
        if path.suffix == ".parquet":
            records += pq.read_table(path).to_pylist()
        else:
            with xopen(path, "rb") as file:
                records += map(json.loads, file)
    return {int(record["id"]): record["text"] for record in records}


def quickest(*arguments: object, rounds: int = 2) -> Run:
    return min(command(MMMONKEY, *arguments) for _ in range(rounds))


def clean(index: Path, out: str, *options: object) -> Run:
    return quickest("clean", index, index.with_name(out), *options, "--overwrite", "--json")


def beside_a_build(source: Path, unit: str) -> Iterator[Row]:
    index = source.with_suffix(".mmk")
    build = quickest("build", source, index, *UNITS[unit], rounds=1 if unit == "GPT-2" else 2)
    cutting = clean(index, "out.jsonl", *CUTTING)
    yield within(f"`{' '.join(CUTTING)}`, {unit}", cutting.seconds, "build", build.seconds, 0.5)
    takedown = clean(index, "out.mmk", "--drop", "document=1000")
    yield within(f"A takedown into a `.mmk`, {unit}", takedown.seconds, "build", build.seconds, 0.5)


def mostly_copies(folder: Path, texts: list[str]) -> Iterator[Row]:
    """Every other copy has a word of its own, so that it is cut and not dropped."""
    runs = []
    for count in len(texts) // 50, len(texts) // 5:
        copies = [f"{text} {n}" if n % 2 else text for n in range(10) for text in texts[:count]]
        write_records(source := folder / "copies.jsonl", copies)
        runs.append(clean(source, "out.jsonl", *CUTTING, "--near", 0.8, "--memory", "150M"))
    small, large = runs
    work, growth = "90% copies, at ten times the size", large.seconds / small.seconds
    times = duration(large.seconds), f"a tenth: {duration(small.seconds)}"
    yield Row(f"{work}: time", *times, f"{growth:.1f}x", "≤ 10x", growth <= 10)
    peaks = f"{large.peak / 2**20:.0f} MiB", f"a tenth: {small.peak / 2**20:.0f} MiB"
    target = "within `--memory 150M`"
    yield Row(f"{work}: memory", *peaks, "", target, large.peak <= 150 * 2**20)


def whole_duplicates(folder: Path, texts: list[str], ending: str) -> Row:
    work = f"Whole duplicates, `.{ending}`"
    row, ours, peers = race(work, folder, texts, ending, "documents", 2, duplicates=True)
    firsts = {without_last_blanks(text): n for n, text in reversed(list(enumerate(texts)))}
    agree("first copies", ours, {number: texts[number] for number in firsts.values()})
    agree("duplicates", set(firsts), set(map(without_last_blanks, peers.values())))
    return row


def without_last_blanks(text: str) -> str:
    """A copy that differs only in those is a duplicate to us, and is not to datatrove."""
    return "\n".join(map(str.rstrip, text.split("\n")))


def near_duplicates(folder: Path, texts: list[str]) -> Iterator[Row]:
    """In each copy, up to 6% of the words are changed, so similarities run from 0.6 to 1."""
    rng, met, edited = random.Random(1), set(), []
    for text in texts:
        share = rng.uniform(0, 0.06) if text in met else 0
        edited.append(
            re.sub(r"\S+", lambda word, share=share: word[0] + "x" * (rng.random() < share), text)
        )
        met.add(text)
    options = {"near": SHARE, "unit": "whitespace"}
    row, *kept = race("Near duplicates", folder, edited, "jsonl", "near", 10, **options)
    yield row
    neighbours, everything = Neighbours(edited, SHARE), set(range(len(edited)))
    wrong = [sum(next(neighbours.of(n), None) is None for n in everything - set(k)) for k in kept]
    missed = [sum(any(m < n and m in k for m in neighbours.of(n)) for n in k) for k in kept]
    gone = [len(edited) - len(each) for each in kept]
    removals = [f"{count:,} of {whole:,}" for count, whole in zip(wrong, gone, strict=True)]
    work = "Of those, removed with no other document so alike"
    yield Row(work, removals[0], f"datatrove {removals[1]}", "", "fewer", wrong[0] < wrong[1])
    work, is_met = "Left, though an earlier one that is left is so alike", missed[0] <= gone[0] / 99
    yield Row(work, f"{missed[0]:,}", f"datatrove {missed[1]:,}", "", "under 1%", is_met)


def passages(folder: Path, texts: list[str]) -> Iterator[Row]:
    options = {"duplicates": True, "cut_repeats": True}
    row, *kept = race("Repeated passages", folder, texts, "jsonl", "passages", 2.9, **options)
    gone = (1 - sum(map(len, left.values())) / sum(map(len, texts)) for left in kept)
    yield row._replace(result=row.result + "; we cut {:.0%}, and it {:.0%}".format(*gone))


def race(
    work: str, folder: Path, texts: list[str], ending: str, kind: str, target: float, **options: Any
) -> tuple[Row, dict[int, str], dict[int, str]]:
    """With what each side has left. datatrove takes a file for each core."""
    (shards := folder / f"{kind}-{ending}").mkdir()
    half, ours, theirs = len(texts) // 2, folder / "ours", folder / "theirs"
    write_records(shards / f"0.{ending}", texts[:half])
    write_records(shards / f"1.{ending}", texts[half:], half)
    script, own_times, peer_times = Path(__file__).with_name("datatrove_peer.py"), [], []
    for _ in range(3):
        for old in ours, theirs:
            shutil.rmtree(old, ignore_errors=True)
        os.sync()  # so that neither side waits for what was written before it
        peer_times.append(float(quietly(peer_python(), script, kind, shards, theirs)))
        os.sync()
        own_times.append(apart(seconds_to_clean, shards, f"{ours}/", options))
    row = speed(work, min(own_times), "datatrove", min(peer_times), target)
    return row, records_in(ours), records_in(theirs / "out")


def seconds_to_clean(shards: Path, out: str, options: dict[str, Any]) -> float:
    """Without the imports, as the peer's are."""
    from mmmonkey import clean

    return clean(shards, out, **options).seconds


def peer_python() -> Path:
    """In an environment of its own, which is made once."""
    environment = corpora.DATA / "datatrove"
    if not (environment / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([environment / "bin/pip", "install", "--quiet", *PEER], check=True)
        (environment / "ready").touch()
    return environment / "bin/python"
