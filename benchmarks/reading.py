"""Reading many small pieces beside one file, and queries of text beside arrays of ids.

Queries run on one thread with `tokenizers` 1.x, and the time to cut them into tokens is taken off.
A count is of three words, and a context is one. Where we are slow:

- A file takes three visits: to see what it is, to see who may read it, and to read it.
- Each row of CSV passes through Python, whereas JSON Lines is split without the GIL.
- `count --from` also reads each line and prints its row, which the arrays do not.
- `next` on words answers with a list of strings, and not an array.
- A query in any tokens follows every run of tokens that could spell it, where ids are one run.
"""

import csv
import os
import random
import shutil
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

import numpy as np

import mmmonkey
from mmmonkey.cli import verbs

from . import corpora
from .cleaning import write_records
from .corpora import GPT2
from .measure import MMMONKEY, Row, agree, apart, best, per_call, quietly, within
from .tokenizing import with_newer_tokenizers

SIZE = 8_000_000  # characters
UNITS = {"letters": {"unit": "char"}, "words": {"unit": "word"}, "GPT-2": {"tokenizer": GPT2}}


def rows(folder: Path, corpus: str = "dictionary", part: str = "") -> Iterator[Row]:
    with open(corpora.TEXTS[corpus](), encoding="utf-8", errors="replace") as file:
        text = file.read(SIZE)
    if part in ("", "pieces"):
        yield from in_pieces(folder, text)
    if part in ("", "queries"):
        with patch.dict(os.environ, PYTHONPATH=(paths := with_newer_tokenizers())):
            yield from apart(queries, folder, text, paths.split(os.pathsep)[0])


def build(source: Path, *options: str) -> tuple[float, mmmonkey.Index]:
    target = source.with_name(f"{source.name}.mmk")

    def anew() -> None:
        target.unlink(missing_ok=True)
        quietly(MMMONKEY, "build", source, target, *options)

    return best(anew)[0], mmmonkey.open(target)


def in_pieces(folder: Path, text: str) -> Iterator[Row]:
    """Each piece is a line of the one file, so all the indexes have the same documents."""
    text = text.replace("\n", " ")
    for name, work, size in (
        ("files", "20,000 files", 400),
        ("tiny.jsonl", "250,000 JSON records", 32),
        ("tiny.csv", "250,000 CSV rows", 32),
    ):
        source, whole = folder / name, folder / "whole.txt"
        pieces = [text[at : at + size] for at in range(0, len(text), size)]
        write_pieces(source, pieces)
        whole.write_text("\n".join(pieces), "utf-8")
        for label, unit in ("letters", "char"), ("words", "word"):
            seconds, index = build(source, "--unit", unit)
            baseline, expected = build(whole, "--unit", unit, "--documents", "line")
            agree(work, index.count_many(pieces).tolist(), expected.count_many(pieces).tolist())
            yield within(f"`build` from {work}, {label}", seconds, "one file", baseline, 1.5)
    shutil.rmtree(folder / "files")


def write_pieces(path: Path, pieces: list[str]) -> None:
    if path.suffix == ".jsonl":
        write_records(path, pieces)
    elif path.suffix == ".csv":
        with open(path, "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "text"), *enumerate(pieces)])
    else:
        for number, piece in enumerate(pieces):
            (inner := path / f"{number // 1000:02}").mkdir(parents=True, exist_ok=True)
            (inner / f"{number:05}.txt").write_text(piece, "utf-8")


def queries(folder: Path, text: str, newer: str) -> list[Row]:
    """The arrays ask an index of the same tokens as ids. All is on one thread."""
    sys.path.insert(0, newer)
    import tokenizers

    tokenizers.set_max_threads(1)
    found = []
    for label, options in UNITS.items():
        mmmonkey.build_from([text], folder / "text.mmk", **options)
        index = mmmonkey.open(folder / "text.mmk")
        codec = index.reader.codec
        symbols = np.asarray(codec.encode_document(text))
        mmmonkey.build_from([symbols], folder / "ids.mmk")
        ids = mmmonkey.open(folder / "ids.mmk")
        found += [*counting(label, index, ids, phrases(text, 100_000, 3), folder / "queries.txt")]
        found += following(label, index, ids, phrases(text, 300, 1))
    return found


def phrases(text: str, count: int, length: int) -> list[str]:
    words, rng = text.split(), random.Random(0)
    starts = (rng.randrange(len(words) - length) for _ in range(count))
    return [" ".join(words[start : start + length]) for start in starts]


def counting(
    label: str, index: mmmonkey.Index, ids: mmmonkey.Index, texts: list[str], path: Path
) -> Iterator[Row]:
    """A space before a query means exactly a tokenizer's tokens; without it, any that spell it."""
    is_subword = index.unit == "tokenizer"
    asked, codec = [f" {text}" for text in texts] if is_subword else texts, index.reader.codec
    chunks = [asked[at : at + 8192] for at in range(0, len(asked), 8192)]
    tokenizing, _ = best(lambda: list(map(codec.encode_many, chunks)))
    arrays = [np.asarray(codec.encode(text), np.int64) for text in asked]
    lengths = np.array(list(map(len, arrays)))
    groups = [np.flatnonzero(lengths == length) for length in np.unique(lengths)]
    tables = [np.stack([arrays[number] for number in group]) for group in groups]
    baseline, counts = best(lambda: [ids.count_many(table, 1) for table in tables], 5)

    def row(work: str, seconds: float) -> Row:
        return within(work, seconds / len(texts), "arrays", baseline / len(texts), 2)

    seconds, answers = best(lambda: index.count_many(asked, 1), 5)
    agree(label, answers[np.concatenate(groups)].tolist(), np.concatenate(counts).tolist())
    yield row(f"`count_many`, {label}", seconds - tokenizing)
    path.write_text("\n".join(asked), "utf-8")
    words = ["count", *index.reader.paths, "--from", str(path), "--threads", "1"]
    with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        seconds, _ = best(lambda: verbs(words, standalone_mode=False), 5)
    yield row(f"`count --from`, {label}, with its table", seconds - tokenizing)
    if is_subword:
        seconds, loose = best(lambda: index.count_many(texts, 1))
        agree("any tokens find the exact ones", bool((loose >= answers).all()), True)
        yield row(f"`count_many`, {label}, in any tokens", seconds)


def following(
    label: str, index: mmmonkey.Index, ids: mmmonkey.Index, words: list[str]
) -> Iterator[Row]:
    is_subword, codec = index.unit == "tokenizer", index.reader.codec
    asked = [f" {word}" for word in words] if is_subword else words
    tokenizing, arrays = per_call(codec.encode, asked, 5)
    baseline, expected = per_call(ids.next, list(map(list, arrays)), 5)
    seconds, answers = per_call(index.next, asked, 5)
    for ours, theirs in zip(answers, expected, strict=True):
        agree(label, ours.counts.tolist(), theirs.counts.tolist())
        agree(label, ours.tokens, codec.spell(theirs.tokens))
    yield within(f"`next`, {label}", seconds - tokenizing, "ids", baseline, 2)
    if is_subword:
        seconds, _ = per_call(index.next, words, 5)
        yield within(f"`next`, {label}, in any tokens", seconds, "ids", baseline, 2)

    context = " of the" if is_subword else "of the"
    listed = " ".join(map(str, codec.encode(context)))
    seconds, _ = best(lambda: quietly(MMMONKEY, "next", *index.reader.paths, context), 5)
    baseline, _ = best(lambda: quietly(MMMONKEY, "next", *ids.reader.paths, listed), 5)
    row = within(f"`mmmonkey next` as a process, {label}", seconds, "ids", baseline, 2)
    yield row._replace(target="", met=None) if is_subword else row  # it loads the tokenizer
