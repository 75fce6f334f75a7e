"""The dictionary as lines of words, every 20th held out, at order 5, beside KenLM."""

import json
import re
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import mmmonkey

from . import corpora
from .measure import MMMONKEY, Row, agree, best, faster, quietly, within


def rows(folder: Path) -> Iterator[Row]:
    lmplz, build_binary, query = (kenlm() / name for name in ("lmplz", "build_binary", "query"))
    train, test = split(folder)
    ours, arpa, binary = folder / "a.mmk", folder / "a.arpa", folder / "a.binary"

    def theirs_scored() -> str:
        with test.open() as text:
            return quietly(query, "-v", "summary", binary, stdin=text)

    def ours_scored() -> str:
        return quietly(MMMONKEY, "score", ours, test, "-n", 5, "--json")

    def from_text() -> str:
        for side_file in folder.glob("*.stats"):
            side_file.unlink()
        quietly(MMMONKEY, "build", train, ours, "--unit", "whitespace", "--documents", "line")
        return ours_scored()

    estimating, _ = best(
        lambda: quietly(lmplz, "-o", 5, "-S", "2G", "-T", folder, "--text", train, "--arpa", arpa),
        2,
    )
    packing, _ = best(lambda: quietly(build_binary, arpa, binary), 2)
    querying, report = best(theirs_scored, 10)
    seconds, answer = best(from_text)
    expected = figures_in(report)
    found = [json.loads(answer)[n] for n in ("perplexity", "perplexity_known", "unknown", "events")]
    agree("scores", [round(a / b, 4) for a, b in zip(found, expected, strict=False)], [1] * 4)
    yield faster("From text to perplexity", seconds, "KenLM", estimating + packing + querying, 3)

    size, theirs = sum(path.stat().st_size for path in folder.glob("a.mmk*")), binary.stat().st_size
    sizes = f"{size / 1e6:.0f} MB", f"KenLM {theirs / 1e6:.0f} MB"
    yield Row("Disk", *sizes, f"{size / theirs:.2f} of its size", "< 1/3", 3 * size < theirs)

    index, lines = mmmonkey.open(ours), test.read_text("utf-8").split("\n")
    for work, threads in ("Score, in the library", None), ("The same, on one thread", 1):
        model = mmmonkey.KneserNey(index, 5, threads=threads)
        seconds, score = best(partial(model.score, lines), 10)
        agree("perplexities", round(score.perplexity / expected[0], 4), 1)
        yield within(work, seconds, "`query`", querying, 1)
    yield within("`score`, as a process", best(ours_scored)[0], "`query`", querying, 1)

    stated = counts_in(arpa)
    for work, threads in ("`export`", None), ("The same, on one thread", 1):
        arpa.unlink()
        seconds, counts = best(partial(mmmonkey.export, index, arpa, 5, threads=threads), 1)
        agree("numbers of n-grams", counts, stated)
        yield within(work, seconds, "`lmplz`", estimating, 1)
    quietly(build_binary, arpa, binary)
    found = figures_in(theirs_scored())
    agree("exported scores", round(found[0] / expected[0], 4), 1)


def figures_in(report: str) -> list[float]:
    return [float(figure) for figure in re.findall(r":\s+([\d.]+)", report)]


def counts_in(arpa: Path) -> list[int]:
    with arpa.open("rb") as file:
        return [int(count) for count in re.findall(rb"ngram \d+=(\d+)", file.read(200))]


def split(folder: Path) -> tuple[Path, Path]:
    lines = [" ".join(line.split()) for line in corpora.dictionary().read_text("utf-8").split("\n")]
    lines = [line + "\n" for line in lines if line]
    (folder / "test.txt").write_text("".join(lines[::20]), "utf-8")
    del lines[::20]
    (folder / "train.txt").write_text("".join(lines), "utf-8")
    return folder / "train.txt", folder / "test.txt"


def kenlm() -> Path:
    """Its programs, built once from its source package. That takes cmake and Boost."""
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
