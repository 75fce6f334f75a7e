"""Patterns and collocates, on a corpus as lines of ASCII words, beside ripgrep.

ripgrep has a file for each core, and no Unicode. Beside the library, which answers from an open
index, its time on an empty file is taken off. Beside our command, both are whole processes. The
patterns are made from the corpus's own words. Collocates have no peer with an index, and are
checked by a scan.
"""

import os
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import mmmonkey

from . import corpora
from .measure import MMMONKEY, Row, agree, alone, best, duration, quietly, speed

SIZE = 120_000_000  # bytes
PAGED = ["the * of", "* *", "*{1,5} the", "*ing *ed", "*e* *a*", "of *{0,20} the", "a|an|the ?*s"]

Lines = list[list[str]]


def rows(folder: Path, corpus: str = "go") -> Iterator[Row]:
    text = "".join(corpora.pieces(corpus, 8192, SIZE))
    lines = [words for line in text.split("\n") if (words := re.findall(r"(?a)\w+", line))]
    cores, path = os.cpu_count(), folder / "a.mmk"
    files = [folder / f"{core}.txt" for core in range(cores)]
    for core, file in enumerate(files):
        file.write_text("".join(" ".join(line) + "\n" for line in lines[core::cores]))
    building, _ = best(lambda: mmmonkey.build(files, path, unit="word", documents="line"), 1)
    yield alone("Build", building)

    index, (first, last, rare) = mmmonkey.open(path), chosen_words(lines)
    for name, pattern, expression in (
        ("two common words around any word", f"{first} * {last}", rf"{first} \w+ {last}"),
        ("a rare word before any word", f"{rare} *", rf"{rare} \w+"),
        ("words by their first and last letters", "re*e", r"re\w*e"),
    ):
        yield from counting(f"Count {name}", path, files, pattern, rf"\b{expression}\b")

    plain, _ = best(lambda: mmmonkey.find(index, rare))
    for pattern in PAGED:
        ours, found = best(partial(mmmonkey.find, index, pattern, pattern=True))
        work = f"The first 20 of {found.total:,} for `{pattern}`".replace("|", r"\|")
        peer, more = f"a plain `find` {duration(plain)}", ours - plain
        yield Row(work, duration(ours), peer, f"{duration(more)} more", "< 100 ms", more < 0.1)
    yield collocates(index, lines, first)


def chosen_words(lines: Lines) -> tuple[str, str, str]:
    """The two words that most often have one word between them, and the 5,000th commonest word."""
    some = lines[::10]
    pairs = Counter(pair for line in some for pair in zip(line, line[2:], strict=False))
    first, last = max((p for p in pairs if all(map(is_word, p)) and p[0] != p[1]), key=pairs.get)
    words = Counter(word for line in some for word in filter(is_word, line))
    return first, last, words.most_common(5000)[-1][0]


def is_word(word: str) -> bool:
    return len(word) > 1 and word.isalpha() and word.islower()


def ripgrep(flag: str, expression: str, files: list[Path]) -> int:
    words = ["rg", "--no-unicode", "--no-filename", "--include-zero", flag, expression, *files]
    # Its status is 1 if it finds nothing.
    return sum(map(int, subprocess.run(words, stdout=subprocess.PIPE).stdout.split()))


def counting(
    work: str, path: Path, files: list[Path], pattern: str, expression: str
) -> Iterator[Row]:
    index, empty = mmmonkey.open(path), path.with_name("empty")
    empty.touch()
    ours, count = best(lambda: index.count(pattern, pattern=True), 9)
    theirs, total = best(lambda: ripgrep("--count-matches", expression, files), 30)
    start, _ = best(lambda: ripgrep("--count-matches", expression, [empty] * len(files)), 30)
    # ripgrep passes over a hit that overlaps the last, so only the lines must be equal.
    lines = {hit.document for hit in mmmonkey.find(index, pattern, None, pattern=True).hits}
    agree(pattern, (len(lines), count >= total), (ripgrep("--count", expression, files), True))
    yield Row(f"Hits of `{pattern}`", f"{count:,}", f"ripgrep {total:,}", "")
    yield speed(work, ours, "ripgrep", theirs - start)
    ours, _ = best(lambda: quietly(MMMONKEY, "count", path, pattern, "--pattern"), 9)
    yield speed(f"{work}, as a command", ours, "ripgrep", theirs)


def collocates(index: mmmonkey.Index, lines: Lines, word: str) -> Row:
    seconds, found = best(lambda: mmmonkey.collocates(index, word, 2))
    near = Counter()
    for line in lines:
        for at in (at for at, other in enumerate(line) if other == word):
            near.update(line[max(at - 2, 0) : at] + line[at + 1 : at + 3])
    agree("collocates", [row.count for row in found], [near[row.token] for row in found])
    return alone(f"Collocates of `{word}`, 2 on each side", seconds)
