"""The dictionary as words, beside a tenth of it."""

import shlex
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from . import corpora
from .measure import MMMONKEY, Row, Run, command, duration, warm

# Each verb runs in 500 MB of data, unless it has a star: those sort, or need a byte a token.
FOR_LETTERS = [
    "info INDEX",
    "verify INDEX",
    "*verify INDEX --deep",
    "concordance INDEX --start 100000000 --limit 1000",
    "count INDEX spin_lock",
    "next INDEX spin_",
    "sample INDEX -n 5",
    "entropy INDEX -n 1-12",
    "entropy INDEX -n 1000",
    "find INDEX e",
    "documents INDEX spin_lock mutex --within 200",
    "ngrams INDEX -n 8",
    "repeats INDEX",
    "overlap INDEX TEXT",
    "score INDEX TEXT -n 4",
    "compare INDEX --orders 2,4",
    "export INDEX OUT.arpa -n 4",
    "bags INDEX --count 20",
    "chunk INDEX TEXT --sample 100000",
]
FOR_WORDS = [
    "document INDEX 5",
    "*entropy INDEX --estimate",
    "compare INDEX INDEX -n 2",
    "ngrams INDEX -n 3 --min-count 2",
    "score INDEX TEXT --model infinity",
    "export INDEX OUT.arpa -n 3",
    "bags INDEX --count 50 --save OUT.txt",
    "upwrite INDEX OUT.txt OUT.mmk",
    "downwrite INDEX OUT.txt B1",
    "sample INDEX --bags OUT.txt",
    "compression INDEX TEXT --bags OUT.txt",
    "chunk INDEX --sample 100000",
]


def rows(folder: Path) -> Iterator[Row]:
    source, whole = corpora.dictionary(), folder / "whole.mmk"
    options = ["--unit", "word", "--documents", "paragraph"]
    built = command(MMMONKEY, "build", source, whole, *options)
    yield from beside_a_tenth(source, whole, built, options, FOR_WORDS)


def beside_a_tenth(
    source: Path, whole: Path, built: Run, options: list[str], verbs: list[str]
) -> Iterator[Row]:
    piece, text, tenth = (whole.with_name(name) for name in ("tenth.txt", "text.txt", "tenth.mmk"))
    with open(source, encoding="utf-8") as file, open(piece, "w", encoding="utf-8") as some:
        # From all over, since a corpus's start may be unlike the rest.
        pieces = iter(lambda: file.read(100_000), "")
        text.write_text(next(pieces), "utf-8")
        some.writelines(islice(pieces, 0, None, 10))
    yield row("build", built, command(MMMONKEY, "build", piece, tenth, *options))
    for verb in verbs:
        runs = []
        for index in whole, tenth:
            places = {"INDEX": index, "TEXT": text}
            words = [
                f"{index}-{word}" if word.startswith("OUT") else places.get(word, word)
                for word in shlex.split(verb.lstrip("*"))
            ]
            limit = None if verb[0] == "*" else 500_000_000
            warm([index])
            runs.append(command(MMMONKEY, *words, data_limit=limit, quiet=True))
        yield row(verb.lstrip("*").replace(" INDEX", "", 1), *runs)


def row(verb: str, large: Run, small: Run) -> Row:
    ours, tenth = (f"{duration(run.seconds)}, {run.peak / 1e6:,.0f} MB" for run in (large, small))
    growth = (
        f"{large.seconds / small.seconds:.1f}x the time, {large.peak / small.peak:.1f}x the memory"
    )
    return Row(f"`{verb}`", ours, f"a tenth: {tenth}", growth)
