"""Cleaning, as whole commands: beside a build of the same index, and beside datatrove."""

import json
import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from . import corpora
from .measure import MMMONKEY, Row, Run, agree, command, duration, faster, warm, within

PEER = ["datatrove[io]==0.10.1", "regex", "spacy", "tokenizers", "xxhash<4"]
SIZE = 80_000_000  # bytes of the kernel
UNITS = {
    "words": ["--unit", "word"],
    "letters": [],
    "GPT-2": ["--tokenizer", "openai-community/gpt2"],
}
CUTTING = "--duplicates", "--cut-repeats"


def rows(folder: Path, corpus: str = "dictionary", part: str = "") -> Iterator[Row]:
    texts = documents(corpus)
    write_records(source := folder / "corpus.jsonl", texts)
    for name in UNITS:
        if part in ("", name):
            yield from beside_a_build(source, name)
    if part in ("", "copies"):
        yield from mostly_copies(folder, texts)
    for kind in "documents", "passages":
        if part in ("", kind):
            yield beside_datatrove(folder, texts, kind)


def documents(corpus: str) -> list[str]:
    """Of about 2 KB each, of which one in ten comes again."""
    with open(getattr(corpora, corpus)(), "rb") as file:
        texts = []
        while file.tell() < SIZE and (text := file.read(2000) + file.readline()):
            texts.append(text.decode(errors="replace").strip())
    rng, texts = random.Random(0), list(filter(None, texts))
    for text in rng.sample(texts, len(texts) // 10):
        texts.insert(rng.randrange(len(texts)), text)
    return texts


def write_records(path: Path, texts: list[str]) -> None:
    with open(path, "w", encoding="utf-8") as file:
        for number, text in enumerate(texts):
            print(json.dumps({"id": number, "text": text}), file=file)
    warm([path])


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
        command(MMMONKEY, "build", source, folder / "copies.mmk", *UNITS["words"])
        runs.append(clean(folder / "copies.mmk", "out.jsonl", *CUTTING, "--memory", "100M"))
    small, large = runs
    work, growth = "90% copies, at ten times the size", large.seconds / small.seconds
    times = duration(large.seconds), f"a tenth: {duration(small.seconds)}"
    yield Row(f"{work}: time", *times, f"{growth:.1f}x", "≤ 10x", growth <= 10)
    peaks = f"{large.peak / 2**20:.0f} MiB", f"a tenth: {small.peak / 2**20:.0f} MiB"
    target = "within `--memory 100M`"
    yield Row(f"{work}: memory", *peaks, "", target, large.peak <= 100 * 2**20)


def beside_datatrove(folder: Path, texts: list[str], kind: str) -> Row:
    """It takes a file for each core. Our time is that of the build and of `clean`."""
    (shards := folder / kind).mkdir()
    half = len(texts) // 2
    for number, some in enumerate([texts[:half], texts[half:]]):
        write_records(shards / f"{number}.jsonl", some)
    script, work = Path(__file__).with_name("datatrove_peer.py"), folder / f"{kind}-work"
    theirs = command(peer_python(), script, kind, shards, work, quiet=True)
    # A copy with other blanks is a duplicate among words, and is not to datatrove.
    unit = ["--unit", "whitespace"] if kind == "documents" else UNITS["words"]
    build = quickest("build", shards, folder / "shards.mmk", *unit)
    cleaning = clean(folder / "shards.mmk", "out.jsonl", *CUTTING[: 1 + (kind == "passages")])
    ours, peers = texts_in([folder / "out.jsonl"]), texts_in(sorted(work.glob("out/*")))
    row = faster(
        f"Text to text, without repeated {kind}",
        build.seconds + cleaning.seconds,
        "datatrove",
        theirs.seconds,
        10,
    )
    if kind == "documents":
        agree("duplicates", sorted(map(str.split, ours)), distinct(peers))
        agree("first copies", list(map(str.split, ours)), distinct(texts, in_order=True))
        return row._replace(result=f"{row.result}; `clean` is {duration(cleaning.seconds)} of it")
    gone = (1 - sum(map(len, left)) / sum(map(len, texts)) for left in (ours, peers))
    return row._replace(result=row.result + "; we cut {:.0%}, and it {:.0%}".format(*gone))


def distinct(texts: list[str], in_order: bool = False) -> list[list[str]]:
    words = list(map(list, dict.fromkeys(tuple(text.split()) for text in texts)))
    return words if in_order else sorted(words)


def texts_in(paths: list[Path]) -> list[str]:
    return [json.loads(line)["text"] for path in paths for line in path.read_bytes().splitlines()]


def peer_python() -> Path:
    """In an environment of its own, which is made once."""
    environment = corpora.DATA / "datatrove"
    if not (environment / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([environment / "bin/pip", "install", "--quiet", *PEER], check=True)
        (environment / "ready").touch()
    return environment / "bin/python"
