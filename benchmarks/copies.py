"""Near copies: the time of `overlap` beside decon's scan, its growth with the corpus, and `reuse`.

`scan` checks 10,000 items against 1 GB of the kernel, into which a third of them are planted, as
whole commands on every core; decon's imports are not timed. The test sets have 3,857 items, so the
rest are paragraphs of the dictionary of 20 to 80 words. `growth` searches English that is spliced
at random from runs of 1 to 8 words, of the dictionary and of the test sets themselves, so that the
items' words and phrases grow more frequent as they would in a crawl. Name parts to run only those,
as in `copies:scan`.
"""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

import mmmonkey
from mmmonkey.support.arrays import spread

from . import corpora, leaks, planting
from .measure import MMMONKEY, Row, alone, best, command, duration, speed, warm, within

ITEMS, SIZE = 10_000, 10**9
WORDS = "--unit", "word", "--lowercase", "--punctuation", "drop", "--overwrite"
PIECE = 1 << 22  # runs that are spliced at once


def rows(folder: Path, *parts: str) -> Iterator[Row]:
    for part in parts or ("scan", "growth", "reuse"):
        yield from {"scan": scan, "growth": growth, "reuse": reuse}[part](folder)


def test_sets() -> dict[str, list[planting.Item]]:
    return planting.ordinary_sets() | planting.templated_sets()


def scan(folder: Path) -> Iterator[Row]:
    sets, paragraphs = test_sets(), corpora.dictionary().read_text().split("\n\n")
    more = ((" ".join(words), "Yes") for p in paragraphs if 20 <= len(words := p.split()) <= 80)
    sets["dictionary"] = list(islice(more, ITEMS - sum(map(len, sets.values()))))
    trial = planting.trial(sets, "Verbatim", list(corpora.pieces("kernel", 8000, SIZE)), 0, False)
    leaks.write_tests(folder / "tests", trial.tests)
    for shard in range(16):
        texts = [{"text": text} for text in trial.documents[shard::16]]
        leaks.write_lines(folder / f"corpus/{shard}.jsonl", texts)
    planted, index = list(chain(*trial.planted.values())), folder / "corpus.mmk"
    del trial, texts
    theirs, found = leaks.decon(folder)
    build = command(MMMONKEY, "build", folder / "corpus", index, *WORDS).seconds
    warm([index])
    fields = [f"--field={name}" for name in leaks.FIELDS]
    overlap = MMMONKEY, "overlap", index, folder / "tests", *fields, "--json"
    ours = min(command(*overlap) for _ in range(3))
    yield speed(f"{len(planted):,} items against 1 GB", ours.seconds, "decon", theirs, 20)
    yield speed("The same, with the build", build + ours.seconds, "decon", theirs, 2)
    flagged = sum(json.loads(line)["leaked"] for line in ours.output.splitlines())
    yield Row(
        f"Flagged, where {sum(planted):,} were planted", f"{flagged:,}", f"decon {len(found):,}", ""
    )


def growth(folder: Path) -> Iterator[Row]:
    numbers: dict[str, int] = {}

    def ids_of(text: str) -> list[int]:
        return [numbers.setdefault(word, len(numbers)) for word in re.findall(r"\w+", text.lower())]

    items = [ids_of(" ".join(item)) for items in test_sets().values() for item in items]
    stock = np.array([*ids_of(corpora.dictionary().read_text()), *chain(*items)], np.uint32)
    rng, path = np.random.default_rng(0), folder / "spliced.u32"
    for tokens in 10**7, 10**8, 10**9:
        with open(path, "wb") as file:
            while (left := tokens - file.tell() // 4) > 0:
                runs = rng.integers(len(stock) - 8, size=PIECE), rng.integers(1, 9, PIECE)
                stock[spread(*runs)][:left].tofile(file)
        mmmonkey.build(path, built := folder / "spliced.mmk", dtype="uint32", overwrite=True)
        warm([built])
        with mmmonkey.open(built) as index:
            seconds, _ = best(lambda: list(mmmonkey.overlap(index, items, threads=1)), 2)
        yield alone(f"An item against {tokens:,} tokens, on one thread", seconds / len(items))


def reuse(folder: Path) -> Iterator[Row]:
    """The smaller corpus is every tenth document of the larger."""
    texts, times = [{"text": text} for text in corpora.pieces("kernel", 8000, SIZE)], []
    for step, size in (10, "100 MB"), (1, "1 GB"):
        leaks.write_lines(source := folder / "reuse.jsonl", texts[::step])
        build = command(MMMONKEY, "build", source, index := folder / "reuse.mmk", *WORDS)
        warm([index])
        times.append(run := command(MMMONKEY, "reuse", index, quiet=True))
        yield within(f"`reuse` on {size} of words", run.seconds, "its build", build.seconds, 3)
    (small, low, _), (large, high, _) = times
    result = f"{large / small:.1f}x the time, and {high / low:.1f}x the memory"
    yield Row("Ten times the size", duration(large), duration(small), result)
