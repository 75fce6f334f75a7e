"""Sampling with each option, on 40 MB as words, beside the plain monkey and the last release.

Each sample is from a newly opened index, so a short one pays for checking the pages that it reads
and for listing its contexts. "Of plain" compares the longest sample with one that has no option.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import mmmonkey

from . import corpora, released
from .measure import best, duration

HEADING = ["Options", "A token of the first 200", "2,000", "20,000", "Of plain", "Released"]
HEADING += ["Faster", "Target"]
CASES = [
    ({"order": 3, "temperature": 0.8}, 10),
    ({"order": 3, "top_p": 0.9}, 10),
    ({"order": 1, "temperature": 0.8, "top_p": 0.9}, 10),
    ({"order": 5, "max_copy": 6}, 5),
    ({"order": 5, "model": "kneser-ney"}, 30),
    ({"order": 5, "model": "kneser-ney", "temperature": 0.8, "top_p": 0.9}, 30),
]


def rows(folder: Path, name: str = "dictionary") -> Iterator[str]:
    text, ours, theirs = folder / "a.txt", folder / "a.mmk", folder / "released.mmk"
    with getattr(corpora, name)().open(encoding="utf-8", errors="ignore") as source:
        text.write_text(source.read(40_000_000), "utf-8")
    build(text, ours)
    if released.PYTHON:
        released.run(build, text, theirs)
    for options, target in CASES:
        times = [token_time(ours, length, options) for length in (200, 2000, 20_000)]
        plain = token_time(ours, 20_000, {"order": options["order"]})
        cells = [", ".join(f"{k}={v}" for k, v in options.items()), *map(duration, times)]
        cells.append(f"{times[-1] / plain:.1f}x")
        if released.PYTHON:
            old = released.run(token_time, theirs, 200, options)
            cells += [duration(old), "; ".join(f"{old / new:,.0f}x" for new in times), f"{target}x"]
        yield f"| {' | '.join(cells)} |"


def build(text: Path, target: Path) -> None:
    mmmonkey.build(text, target, unit="word")


def token_time(path: Path, length: int, options: dict[str, Any]) -> float:
    """From a newly opened index each time, so with nothing kept but the side files."""

    def written(seed: int) -> int:
        [sample] = mmmonkey.stream(mmmonkey.open(path), length=length, seed=seed, **options)
        sample.read()
        return int(sample.length)

    mmmonkey.sample(mmmonkey.open(path), length=1, **options)
    runs = [best(lambda seed=seed: written(seed), 1) for seed in range(3)]
    return sum(seconds for seconds, _ in runs) / sum(tokens for _, tokens in runs)
