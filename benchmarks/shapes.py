"""What it costs a build to keep its records' shapes, beside release 0.2.0, which does not."""

import csv
import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import mmmonkey

from . import released
from .measure import Row, agree, apart, best, within

WORDS = {"unit": "whitespace"}  # which both releases cut alike, and quickly


def rows(folder: Path, corpus: str = "dictionary", part: str = "") -> Iterator[Row]:
    for label, source, options in inputs(folder, corpus) if released.PYTHON else ():
        if part not in label:
            continue
        work = timed_build, source, folder / "a.mmk", options
        runs = [(apart(*work), released.run(*work)) for _ in range(4)]
        (seconds, size, tokens), (baseline, old_size, old_tokens) = map(
            min, zip(*runs, strict=True)
        )
        agree(label, tokens, old_tokens)
        yield within(f"{label}: time", seconds, "0.2.0", baseline, 1.05)
        sizes, more = (
            (f"{size / 1e6:.1f} MB", f"0.2.0 {old_size / 1e6:.1f} MB"),
            size / old_size - 1,
        )
        yield Row(f"{label}: size", *sizes, f"{more:.2%} more", "≤ 3%", more <= 0.03)


def timed_build(source: Path, target: Path, options: dict[str, Any]) -> tuple[float, int, int]:
    target.unlink(missing_ok=True)
    seconds, summary = best(lambda: mmmonkey.build(source, target, **WORDS, **options), 1)
    return seconds, summary.bytes, summary.tokens


def inputs(folder: Path, corpus: str) -> Iterator[tuple[str, Path, dict[str, Any]]]:
    from .cleaning import documents, write_records  # the released Python lacks what that imports

    def saved(name: str, lines: Any) -> Path:
        (folder / name).write_text("".join(line + "\n" for line in lines), "utf-8")
        return folder / name

    texts, rng = documents(corpus), random.Random(0)
    for ending in "jsonl", "parquet":
        write_records(source := folder / f"a.{ending}", texts)
        yield f"Records of 2 KB, `.{ending}`", source, {}
    records = [{"id": number, "text": text} for number, text in enumerate(texts)]
    yield "Records of 2 KB, `.json`", saved("a.json", [json.dumps({"rows": records})]), {}
    lines = [line for text in texts[: len(texts) // 3] for line in text.splitlines() if line]
    short = (json.dumps({"id": number, "text": line}) for number, line in enumerate(lines))
    yield "Records of one line, `.jsonl`", saved("b.jsonl", short), {}
    with open(source := folder / "a.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(lines)])
    yield "Records of one line, `.csv`", source, {}
    chats = (json.dumps({"messages": turns(text, rng)}) for text in texts)
    yield "Chats", saved("c.jsonl", chats), {"field": "messages.content"}
    yield "Lines of a text", saved("a.txt", texts), {"documents": "line"}


def turns(text: str, rng: random.Random) -> list[dict[str, str]]:
    cuts = [0, *sorted(rng.choices(range(len(text)), k=rng.randint(1, 7))), len(text)]
    return [
        {"role": ["user", "assistant"][number % 2], "content": text[start : cuts[number + 1]]}
        for number, start in enumerate(cuts[:-1])
    ]
