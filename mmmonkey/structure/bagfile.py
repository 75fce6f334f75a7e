"""Bags as people read and write them: a line for each, with its name, a colon and its words."""

import os
import re
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from ..corpus.files import read_small_text
from ..errors import InputError, PathLike, WrongTypeError, as_path, file_errors
from ..storage.publishing import refuse_other_kind, replacing
from ..tables import Table

OPENING = b"# Bags, as saved (%08x): on each line a name, a colon, and words with spaces between.\n"
MOST_CHARACTERS = 1 << 30


class Bag(NamedTuple):
    bag: str  # its name
    words: list[str]
    tokens: int | None = None  # of the corpus in which it was found


Bags = PathLike | Mapping[str, Iterable[str]] | Iterable[Bag]


def read_bags(path: PathLike) -> Table[Bag]:
    """A name may have several lines. A comment is a line that starts with #, or follows ` # `."""
    words: dict[str, list[str]] = {}
    for number, line in enumerate(
        read_small_text(Path(as_path(path)), MOST_CHARACTERS).split("\n"), 1
    ):
        if line.lstrip()[:1] in ("", "#"):
            continue
        if not (found := re.fullmatch(r"\s*([^\s:：]+)\s*[:：](.*)", line)):
            raise InputError(
                f"{path}, line {number:,}, does not start with a one-word name and a colon,"
                " as `NAME: Dick Dora` does."
            )
        listed = re.split(r"\s#\s+\S", " " + found[2])[0].split()
        if _has_commas(listed):
            listed = [word.removesuffix(",") for word in listed if word != ","]
        words.setdefault(found[1], []).extend(listed)
    if not words:
        raise InputError(f"{path} lists no bags.")
    return Table(map(Bag, words, words.values()))


def save_bags(bags: Bags, path: PathLike) -> None:
    """Replaces only a file that this has written, and that nobody has edited since."""
    lines, target = [], Path(as_path(path))
    check_bags_path(target)
    for name, words, _ in listed_bags(bags):
        # Neither a # nor the words' own commas may look like the file's punctuation.
        for run in (run.split() for run in re.split(r"(?<= #) ", " " + " ".join(words))):
            parts = [run[:-1], run[-1:]] if _has_commas(run) else [run]
            lines += [f"{name}: {' '.join(part)}\n" for part in parts]
    body = "".join(lines).encode()
    with file_errors("write", target), replacing(target) as file:
        file.write(OPENING % zlib.crc32(body) + body)


def check_bags_path(target: Path) -> None:
    checksum = 0
    if target.is_file():
        with file_errors("read", target), target.open("rb") as file:
            file.seek(len(OPENING % 0))
            while block := file.read(1 << 20):
                checksum = zlib.crc32(block, checksum)
    refuse_other_kind(target, "an unedited list of saved bags", opening=OPENING % checksum)


def listed_bags(bags: Bags) -> list[Bag]:
    """From a file, a mapping of names to words, or what `bags` gave."""
    if isinstance(bags, (str, os.PathLike)):
        return read_bags(bags)
    try:
        pairs = bags.items() if isinstance(bags, Mapping) else [bag[:2] for bag in bags]
        listed = [
            Bag(name, w.split() if isinstance(w, str) else list(map(str, w))) for name, w in pairs
        ]
        for name, words, _ in listed:
            if not re.fullmatch(r"[^\s:：#][^\s:：]*", name) or " ".join(words).split() != words:
                raise InputError(f"The bag {name!r} needs a plain name, and words without blanks.")
    except (TypeError, ValueError, LookupError):
        raise WrongTypeError("The bags must be a path, or a mapping of names to words.") from None
    return listed


def _has_commas(words: list[str]) -> bool:
    """Whether they were typed as `Dick, Dora, Jane`."""
    commas = [word.endswith(",") and word != "," for word in words]
    return len(words) > 1 and all(commas[:-1]) and not words[-1].endswith(",")
