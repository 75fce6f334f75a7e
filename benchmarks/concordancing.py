"""Patterns and collocates, on 120 MB of words, beside ripgrep and NLTK."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import mmmonkey

from . import corpora
from .measure import Row, agree, best, duration, faster, quietly

SIZE = 120_000_000
COUNTED = [
    ("the * of", r"the \w+ of", 5),
    ("the *{0,2} aardvark|zebra", r"the (\w+ ){0,2}(aardvark|zebra)", 100),
    ("quixotic *", r"quixotic \w+", 100),
    ("un*able", r"un\w*able", None),
]
PAGED = ["the * of", "* *", "*{1,5} the", "*ing *ed", "*e* *a*", "of *{0,20} the", "a|an|the ?*s"]


@corpora.cached("words.txt")
def words(file: BinaryIO) -> None:
    """The dictionary and then the kernel, as lines of ASCII words with one space between."""
    for source in corpora.dictionary(), corpora.kernel():
        with source.open("rb") as lines:
            for line in lines:
                if file.tell() < SIZE and (found := re.findall(rb"\w+", line)):
                    file.write(b" ".join(found) + b"\n")
                elif file.tell() >= SIZE:
                    return


def rows(folder: Path) -> Iterator[Row]:
    mmmonkey.build(words(), folder / "a.mmk", unit="word", documents="line")
    index = mmmonkey.open(folder / "a.mmk")
    for pattern, expression, target in COUNTED:
        ours, count = best(lambda p=pattern: index.count(p, pattern=True), 9)
        command = "rg", "--no-unicode", "--count-matches", rf"\b{expression}\b", words()
        theirs, printed = best(lambda c=command: quietly(*c), 5)
        # ripgrep passes over hits that overlap, so for those only the lines can be compared.
        lines = {hit.document for hit in mmmonkey.find(index, pattern, None, pattern=True).hits}
        agree("lines", len(lines), int(quietly(*command[:2], "--count", *command[3:])))
        agree("counts", count >= int(printed) and (count == int(printed) or "{" in pattern), True)
        yield faster(f"Count `{_escaped(pattern)}`: {count:,}", ours, "ripgrep", theirs, target)

    plain, _ = best(lambda: mmmonkey.find(index, "whale"))
    for pattern in PAGED:
        ours, found = best(lambda p=pattern: mmmonkey.find(index, p, pattern=True))
        work, more = f"The first 20 of {found.total:,} for `{_escaped(pattern)}`", ours - plain
        peer = f"a plain `find` {duration(plain)}"
        yield Row(work, duration(ours), peer, f"{duration(more)} more", "< 100 ms", more < 0.1)
    yield from collocates(index)


def collocates(index: mmmonkey.Index) -> Iterator[Row]:
    from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

    def by_nltk() -> BigramCollocationFinder:
        # None keeps a window from reaching into the next line.
        with words().open() as lines:
            tokens = (word for line in lines for word in [*line.split(), None, None])
            finder = BigramCollocationFinder.from_words(tokens, window_size=3)
        finder.apply_ngram_filter(lambda *pair: "water" not in pair)
        finder.nbest(BigramAssocMeasures.likelihood_ratio, 20)
        return finder

    ours, found = best(lambda: mmmonkey.collocates(index, "water", 2))
    theirs, finder = best(by_nltk, 1)
    pairs = finder.ngram_fd
    expected = [pairs["water", row.token] + pairs[row.token, "water"] for row in found]
    agree("collocates", [row.count for row in found], expected)
    yield faster("Collocates of `water`, 2 on each side", ours, "NLTK", theirs, 100)


def _escaped(pattern: str) -> str:
    return pattern.replace("|", r"\|")
