"""A corpus as text, beside divsufsort, markovify and Python's own start.

Bare `divsufsort` sorts bytes in memory; our build also reads the text, makes the LCP array and
writes a file. markovify is given documents of 2 KB that are split at spaces, so it does not look
for sentences. Its chain is compiled before it is sampled, and that is not timed.
"""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import mmmonkey

from . import corpora
from .measure import MMMONKEY, Row, agree, best, quietly, speed, within

SIZE = 40_000_000  # bytes


def rows(folder: Path, corpus: str = "go") -> Iterator[Row]:
    documents = list(corpora.pieces(corpus, 2000, SIZE))
    yield from letters(folder, "".join(documents).encode())
    yield from words(folder, [" ".join(text.split()) for text in documents if text.strip()])


def letters(folder: Path, data: bytes) -> Iterator[Row]:
    from pydivsufsort import divsufsort

    source, path = folder / "letters.txt", folder / "letters.mmk"
    source.write_bytes(data)
    seconds, _ = best(lambda: mmmonkey.build(source, path, unit="byte"), 2)
    theirs, _ = best(lambda: divsufsort(data), 2)
    yield within("Build from bytes", seconds, "bare `divsufsort`", theirs, 1.8)

    seconds, answer = best(lambda: quietly(MMMONKEY, "count", path, "file", "--csv"), 20)
    agree("count", int(answer.split(",")[-1]), data.count(b"file"))
    baseline, _ = best(lambda: quietly(sys.executable, "-c", "import numpy"), 20)
    yield within("`mmmonkey count` as a process", seconds, "`import numpy`", baseline, 2)


def words(folder: Path, lines: list[str]) -> Iterator[Row]:
    from markovify import Chain

    source, path = folder / "words.txt", folder / "words.mmk"
    source.write_text("\n".join(lines), "utf-8")
    options = {"unit": "whitespace", "documents": "line", "verbatim": True}
    seconds, _ = best(lambda: mmmonkey.build(source, path, **options), 2)
    theirs, chain = best(lambda: Chain(map(str.split, lines), state_size=2), 1)
    index = mmmonkey.open(path)
    compare_chains(index, chain.model)
    yield speed("Build a Markov chain of words", seconds, "markovify", theirs, 4)

    chain.compile(inplace=True)
    theirs, walks = best(lambda: [" ".join(chain.walk()) for _ in range(2000)])
    seconds, texts = best(lambda: list(mmmonkey.samples(index, 3, 200, count=2000)))
    own, length = (sum(len(text.split()) for text in each) for each in (texts, walks))
    yield speed("Sample a word at order 3", seconds / own, "markovify", theirs / length, 1)


def compare_chains(index: mmmonkey.Index, model: dict[tuple[str, str], Any]) -> None:
    from markovify.chain import BEGIN, END

    for state in islice((state for state in model if BEGIN not in state), 0, 100_000, 50):
        tokens, counts, ends = index.next(" ".join(state))
        found = dict(zip(tokens, counts, strict=True)) | {END: ends}
        agree(f"what follows {state}", found, {END: 0} | model[state])
