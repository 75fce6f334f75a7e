"""The text as it was given: its size, what it adds to a build, and the time of a hit.

A size is that of the two sections that hold it. Words are the quickest unit to build, so the pass
that finds each token in the text weighs most there. Hits far apart each decompress a frame.
"""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import mmmonkey
from mmmonkey.building.originals_writer import GivenText

from . import corpora, released
from .measure import MMMONKEY, Row, agree, best, quietly, speed, within

SIZE = 40_000_000  # characters
WORDS = {"unit": "word", "lowercase": True}
UNITS = {
    "lower-cased words": (WORDS, 0.35),
    "letters": ({"unit": "char"}, 0.01),
    "bytes": ({"unit": "byte"}, 0.01),
    "GPT-2": ({"tokenizer": "openai-community/gpt2"}, 0.01),
}


def rows(folder: Path, corpus: str = "dictionary", part: str = "") -> Iterator[Row]:
    """`corpus` is one of ours, or the path of a text."""
    source = Path(corpus) if os.path.isfile(corpus) else getattr(corpora, corpus)()
    with open(source, encoding="utf-8", errors="replace", newline="") as file:
        text = file.read(SIZE)
    for label, (options, most) in UNITS.items():
        if part in ("", label):
            some = text[: SIZE // 5] if "tokenizer" in options else text
            yield from costs(folder, some, label, options, most)
    if part in ("", "hits") and released.PYTHON:
        yield from hits(folder, text)


def costs(folder: Path, text: str, label: str, options: dict, most: float) -> Iterator[Row]:
    source, target = folder / "a.txt", folder / "a.mmk"
    source.write_bytes(text.encode())

    def build(keeps_text: bool) -> float:
        target.unlink(missing_ok=True)
        with ExitStack() as stack:
            if not keeps_text:
                stack.enter_context(patch.object(GivenText, "add", lambda *_: None))
            return best(lambda: mmmonkey.build(source, target, **options), 1)[0]

    without, seconds = map(min, zip(*((build(False), build(True)) for _ in range(5)), strict=True))
    with mmmonkey.open(target) as index:
        agree(label, index.document(0).text, text.removeprefix("\ufeff"))
        [(file, _)] = index.reader.files()
        size = sum(s.length for s in file.directory.sections if s.name.startswith("originals"))
    share = size / source.stat().st_size
    theirs = f"the text {source.stat().st_size / 1e6:,.1f} MB"
    row = Row(f"Size, {label}", f"{size / 1e6:.3f} MB", theirs, f"{share:.4f} of it")
    yield row._replace(target=f"≤ {most}", met=share <= most)
    yield within(f"`build`, {label}", seconds, "without it", without, 1.15)


def hits(folder: Path, text: str) -> Iterator[Row]:
    """Records of 2,000 characters with metadata. The released version shows only tokens."""
    source, ours, theirs = folder / "a.jsonl", folder / "ours.mmk", folder / "theirs.mmk"
    records = ({"id": at, "text": text[at : at + 2000]} for at in range(0, len(text), 2000))
    source.write_text("".join(json.dumps(record) + "\n" for record in records))
    build_words(source, ours)
    released.run(build_words, source, theirs)
    for word in "the", "which", "horse":
        seconds, places = hit_time(ours, word)
        baseline, expected = released.run(hit_time, theirs, word)
        agree(word, places, expected)
        yield speed(f"`find`, each of {len(places):,} hits", seconds, "released", baseline)
    total, old = mmmonkey.open(ours).count("the"), Path(released.PYTHON).with_name("mmmonkey")
    for style in [], ["--json"], ["--csv"]:
        seconds, baseline = (
            best(lambda each=each, style=style: quietly(*each, "the", "--all", *style), 1)[0]
            / total
            for each in ((MMMONKEY, "find", ours), (old, "find", theirs))
        )
        work = " ".join(["mmmonkey find --all", *style])
        yield speed(f"`{work}`, each of {total:,} hits", seconds, "released", baseline)


def build_words(source: Path, target: Path) -> None:
    mmmonkey.build(source, target, **WORDS)


def hit_time(path: Path, word: str) -> tuple[float, list[tuple[int, int]]]:
    """The seconds for each, and their documents and lines."""
    index = mmmonkey.open(path)
    seconds, (total, found) = best(lambda: mmmonkey.find(index, word, None), 2)
    return seconds / total, [(hit.document, hit.line) for hit in found]
