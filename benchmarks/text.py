"""The dictionary as text, beside divsufsort, markovify and Python's own start."""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import mmmonkey

from . import corpora
from .measure import MMMONKEY, Row, agree, best, faster, quietly, within


def rows(folder: Path) -> Iterator[Row]:
    import markovify
    from pydivsufsort import divsufsort

    source = corpora.dictionary()
    letters, words, spaced = (folder / f"{name}.mmk" for name in ("letters", "words", "spaced"))
    data = source.read_bytes()

    seconds, _ = best(lambda: quietly(MMMONKEY, "build", source, letters))
    yield within(
        "`build`, letters", seconds, "bare `divsufsort`", best(lambda: divsufsort(data))[0], 1.8
    )

    seconds, answer = best(lambda: quietly(MMMONKEY, "count", letters, "monkey", "--csv"), 20)
    agree("count", int(answer.split(",")[-1]), data.count(b"monkey"))
    baseline, _ = best(lambda: quietly(sys.executable, "-c", "import numpy"), 20)
    yield within("`mmmonkey count` as a process", seconds, "`import numpy`", baseline, 2)

    seconds, _ = best(lambda: quietly(MMMONKEY, "build", source, words, "--unit", "word", "-n", 3))
    # Without its filter of sentences, and without its copy of the text.
    options = {"state_size": 2, "well_formed": False, "retain_original": False}
    theirs, model = best(lambda: markovify.Text(data.decode(), **options), 1)
    yield faster("`build --unit word`", seconds, "markovify", theirs, 4)

    mmmonkey.build([source], spaced, unit="whitespace", order=3)
    compare_chains(mmmonkey.open(spaced), model.chain.model)
    chain = model.chain.compile(inplace=True)
    theirs, length = best(lambda: sum(len(chain.walk()) for _ in range(30_000)))
    index = mmmonkey.open(words)
    seconds, texts = best(lambda: list(mmmonkey.samples(index, 3, 200, count=2000, seed=0)))
    written = sum(len(index.matches(text).lengths) for text in texts)
    yield faster(
        "Sample a word at order 3", seconds / written, "compiled markovify", theirs / length, 1
    )


def compare_chains(index: mmmonkey.Index, model: dict[tuple[str, str], Any]) -> None:
    """markovify cuts sentences and we do not, so the two agree wherever none can end."""
    plain = (state for state in model if all(word.isalpha() for word in state))
    for state in islice(plain, 0, 100_000, 50):
        found = index.next(" ".join(state))
        agree(
            f"what follows {state}",
            dict(zip(found.tokens, found.counts, strict=True)),
            model[state],
        )
