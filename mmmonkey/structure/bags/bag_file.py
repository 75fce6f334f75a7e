"""The editable text file of bags, in which each line has a name, a colon and some words."""

import os
import re
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from ...errors import InputError, WrongTypeError
from ...sources.source_file import read_small_text
from ...storage.atomic_replace import replacing
from ...storage.output_guard import FileKind, check_output, sources_of
from ...support.argument_checks import PathLike, as_path, as_paths
from ...support.table import Table
from ...verbs.option import Kind, Option

OPENING = b"# Bags, as saved (%08x): on each line a name, a colon, and words with spaces between.\n"
MOST_CHARACTERS = 1 << 30


class Bag(NamedTuple):
    """A named class of words."""

    bag: str  # its name
    words: list[str]
    tokens: int | None = None  # how often its words occur in the corpus where it was found


Bags = PathLike | Mapping[str, Iterable[str]] | Iterable[Bag]


BAGS = Option("The word classes.", "BAGS", Kind.BAGS, argument=True)


def read_bags(path: PathLike) -> Table[Bag]:
    """Read a file of bags, in which one name may have several lines.

    A comment is a line that starts with #, or whatever follows ` # `.
    """
    words: dict[str, list[str]] = {}
    text = read_small_text(Path(as_path(path)), MOST_CHARACTERS)
    for number, line in enumerate(text.split("\n"), 1):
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


def _is_unedited(file: BinaryIO) -> bool:
    opening, checksum = file.read(len(OPENING % 0)), 0
    while opening.startswith(b"# Bags") and (block := file.read(1 << 20)):
        checksum = zlib.crc32(block, checksum)
    return opening in (OPENING % checksum, b"")


SAVED_BAGS = FileKind(
    "a list of bags", (".txt", ".text"), _is_unedited, replaceable="an unedited list of saved bags"
)


def save_bags(bags: Bags, path: PathLike, *, sources: PathLike | Iterable[PathLike] = ()) -> None:
    """Write bags to a text file. An existing file is replaced only if it is an unedited save.

    The file gets no wider read permissions than the bags' origin, or than any further `sources`.
    """
    lines, target, inputs = [], Path(as_path(path)), [*bag_sources(bags), *as_paths(sources)]
    check_output(target, SAVED_BAGS, inputs)
    for name, words, _ in listed_bags(bags):
        # Split the lines so that no # or comma among the words reads as the file's own syntax.
        for run in (run.split() for run in re.split(r"(?<= #) ", " " + " ".join(words))):
            parts = [run[:-1], run[-1:]] if _has_commas(run) else [run]
            lines += [f"{name}: {' '.join(part)}\n" for part in parts]
    body = "".join(lines).encode()
    with replacing(target, SAVED_BAGS, inputs) as file:
        file.write(OPENING % zlib.crc32(body) + body)


def bag_sources(bags: Bags) -> list[PathLike]:
    return [bags] if isinstance(bags, (str, os.PathLike)) else sources_of(bags)


def listed_bags(bags: Bags) -> list[Bag]:
    """Return bags as a list, given a path, a mapping of names to words, or `Bag` rows."""
    if isinstance(bags, (str, os.PathLike)):
        return read_bags(bags)
    if not isinstance(bags, Iterable):
        raise _not_bags()
    return list(map(_checked_bag, bags.items() if isinstance(bags, Mapping) else bags))


def _checked_bag(entry: Any) -> Bag:
    match entry:
        case (str(name), str(text), *_):
            words = text.split()
        case (str(name), Iterable() as listed, *_):
            words = list(map(str, listed))
        case _:
            raise _not_bags()
    if not re.fullmatch(r"[^\s:：#][^\s:：]*", name) or " ".join(words).split() != words:
        raise InputError(f"The bag {name!r} needs a plain name, and words without blanks.")
    if re.search("[\ud800-\udfff]", " ".join([name, *words])):
        raise InputError(f"The bag {name!r} has a lone surrogate, which is not text.")
    return Bag(name, words)


def _not_bags() -> WrongTypeError:
    return WrongTypeError("The bags must be a path, or a mapping of names to words.")


def _has_commas(words: list[str]) -> bool:
    """Return whether the words are a comma-separated list, as in `Dick, Dora, Jane`."""
    commas = [word.endswith(",") and word != "," for word in words]
    return len(words) > 1 and all(commas[:-1]) and not words[-1].endswith(",")
