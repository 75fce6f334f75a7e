"""Detecting indexes that hold the same documents, because one was copied or made from another."""

from collections.abc import Iterable, Sequence
from hashlib import sha256

from ..errors import CollectionError
from .header import Section
from .index_file import IndexFile

CORPUS, MADE_FROM = "corpus", "made_from"  # names of settings
# The sections that together identify a corpus, however its suffixes are sorted.
TELLING = "tokens", "values", "spellings", "document_lines", "sources", "metadata"


def corpus_id(sections: Iterable[Section]) -> str:
    checksums = {section.name: section.checksum for section in sections if not section.part}
    return sha256(b"".join(checksums.get(name, b"") for name in TELLING)).hexdigest()[:16]


def lineage(own: str, parents: Iterable[IndexFile], *, is_compact: bool) -> dict[str, str]:
    """Return a new file's lineage settings. A compact file has no tokens, so it stores its id."""
    ancestors = {each for file in parents for each in (_id_of(file), *_ancestors(file))} - {own}
    settings = {CORPUS: own * is_compact, MADE_FROM: " ".join(sorted(ancestors))}
    return {name: value for name, value in settings.items() if value}


def refuse_doubles(folder: str, files: Sequence[IndexFile]) -> None:
    holders: dict[str, IndexFile] = {}
    for file in files:
        if (first := holders.setdefault(_id_of(file), file)) is not file:
            raise _doubled(folder, file, "has the same corpus as", first)
    for file in files:
        for ancestor in filter(holders.__contains__, _ancestors(file)):
            raise _doubled(folder, file, "was made from", holders[ancestor])


def _id_of(file: IndexFile) -> str:
    stated = file.directory.settings.get(CORPUS)
    if stated or not file.is_compact:
        return stated or corpus_id(file.directory.sections)
    return file.directory.content_id


def _ancestors(file: IndexFile) -> list[str]:
    return file.directory.settings.get(MADE_FROM, "").split()


def _doubled(folder: str, file: IndexFile, relation: str, other: IndexFile) -> CollectionError:
    return CollectionError(
        f"{file.path} {relation} {other.path}, so {folder} would count it twice; move one of them"
        " out, or name the files that you want."
    )
