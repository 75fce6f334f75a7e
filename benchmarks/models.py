"""A corpus as lines of words, every 20th held out, at order 5, beside KenLM.

From text to perplexity, KenLM's time is that of `lmplz`, `build_binary` and `query` together. Its
hash tables are its fastest form, and its trie is its smallest that loses no precision. `query` uses
one thread, and `lmplz` several. Beside the library, the time that `query` takes to start and load
its model is taken off. The exported file is checked by scoring with it in KenLM.

KenLM has every word and n-gram in a hash table, where we search the vocabulary for words and the
suffix array for rare n-grams. Its programs are built once, which takes cmake and Boost.
"""

import json
import os
import re
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import mmmonkey

from . import corpora
from .measure import MMMONKEY, Row, agree, best, quietly, size, speed, within

SIZE = 41_000_000  # bytes


def rows(folder: Path, corpus: str = "go") -> Iterator[Row]:
    lmplz, build_binary, query = (kenlm() / name for name in ("lmplz", "build_binary", "query"))
    train, test = split(folder, corpus)
    ours, arpa, binary = folder / "a.mmk", folder / "a.arpa", folder / "a.binary"

    def theirs_scored(path: Path = test) -> str:
        with path.open() as text:
            return quietly(query, "-v", "summary", binary, stdin=text)

    def ours_scored() -> str:
        return quietly(MMMONKEY, "score", ours, test, "-n", 5, "--json")

    def from_text() -> str:
        for side_file in folder.glob("*.stats"):
            side_file.unlink()
        options = "--unit", "whitespace", "--documents", "line", "--verbatim"
        quietly(MMMONKEY, "build", train, ours, *options)
        return ours_scored()

    estimating, _ = best(
        lambda: quietly(lmplz, "-o", 5, "-S", "2G", "-T", folder, "--text", train, "--arpa", arpa),
        1,
    )
    packing, _ = best(lambda: quietly(build_binary, arpa, binary), 1)
    querying, report = best(theirs_scored, 10)
    seconds, answer = best(from_text)
    expected = figures_in(report)
    found = [json.loads(answer)[n] for n in ("perplexity", "perplexity_known", "unknown", "events")]
    agree("scores", [round(a / b, 4) for a, b in zip(found, expected, strict=False)], [1] * 4)
    yield speed("From text to perplexity", seconds, "KenLM", estimating + packing + querying, 3)

    quietly(build_binary, "-T", folder, "trie", arpa, trie := folder / "a.trie")
    own = sum(path.stat().st_size for path in folder.glob("a.mmk*"))
    for peer, path in ("KenLM's hash tables", binary), ("KenLM's trie", trie):
        yield size("Disk", own / 1e6, peer, path.stat().st_size / 1e6, "MB")

    loading, _ = best(partial(theirs_scored, Path(os.devnull)), 10)
    index, lines = mmmonkey.open(ours), test.read_text("utf-8").split("\n")
    for work, threads in ("Score, all cores", None), ("Score, one thread", 1):
        model = mmmonkey.KneserNey(index, 5, threads=threads)
        seconds, score = best(partial(model.score, lines), 10)
        agree("perplexities", round(score.perplexity / expected[0], 4), 1)
        yield within(work, seconds, "`query`", querying - loading, 1)
    yield within("`score`, as a process", best(ours_scored)[0], "`query`", querying, 1)

    stated = counts_in(arpa)
    for work, threads in ("`export`", None), ("`export`, one thread", 1):
        arpa.unlink()
        seconds, counts = best(partial(mmmonkey.export, index, arpa, 5, threads=threads), 1)
        agree("numbers of n-grams", counts, stated)
        yield within(work, seconds, "`lmplz`", estimating, 1)
    quietly(build_binary, arpa, binary)
    spelled = (" ".join(mmmonkey.arpa_words(index, line)) + "\n" for line in lines if line)
    test.write_text("".join(spelled), "utf-8")
    found = figures_in(theirs_scored())
    agree("exported scores", round(found[0] / expected[0], 4), 1)


def figures_in(report: str) -> list[float]:
    return [float(figure) for figure in re.findall(r":\s+([\d.]+)", report)]


def counts_in(arpa: Path) -> list[int]:
    with arpa.open("rb") as file:
        return [int(count) for count in re.findall(rb"ngram \d+=(\d+)", file.read(200))]


def split(folder: Path, corpus: str) -> tuple[Path, Path]:
    """KenLM refuses a text with its own marks in it, so such lines are left out."""
    lines = "".join(corpora.pieces(corpus, 8192, SIZE)).split("\n")
    lines = [" ".join(line.split()) for line in lines if not re.search("</?s>|<unk>", line)]
    lines = [line + "\n" for line in lines if line]
    (folder / "test.txt").write_text("".join(lines[::20]), "utf-8")
    del lines[::20]
    (folder / "train.txt").write_text("".join(lines), "utf-8")
    return folder / "train.txt", folder / "test.txt"


def kenlm() -> Path:
    """Its programs, built once from its source package."""
    folder = corpora.DATA / "kenlm"
    if not (folder / "bin/query").exists():
        pip = sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--no-binary", "kenlm"
        subprocess.run([*pip, "kenlm==0.3.0", "-d", folder], check=True)
        with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
            archive.extractall(folder, filter="data")
        source = next(folder.glob("kenlm-*/"))
        quietly("cmake", "-S", source, "-B", folder, "-DCMAKE_BUILD_TYPE=Release")
        quietly("cmake", "--build", folder, "-j", 2, "--target", "lmplz", "build_binary", "query")
    return folder / "bin"
