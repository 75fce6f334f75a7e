"""Writing a cleaned corpus as a folder, with one output file for each input file."""

import os
import shutil
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from ..errors import UsageError
from ..messages import option
from ..sources.decompression import PACKING_BY_SUFFIX
from ..sources.formats import MARKUP_FORMATS
from ..sources.huggingface import own_files_beside
from ..sources.record_shapes import Header
from ..sources.source_file import Source
from ..storage.compressed_output import packed
from ..storage.folder_draft import FolderDraft, check_folder, refuse_inside
from ..support.argument_checks import PathLike
from .block import Block
from .file_corpus import FileCorpus
from .index_corpus import cannot_give_back
from .output import Output, cannot_write_markup, own_writer, refuse_replacing, writing
from .record_source import RecordSource, Workspace
from .writers.record_writer import RecordWriter, Style, cannot_rename

# The header keys in which all the parts of one file must agree.
JOINED = "format", "schema", "columns", "between", "encoding"


class FileRecords(NamedTuple):
    """The rendered records of one block that belong to one file."""

    name: str
    kind: type[RecordWriter]
    header: Header
    is_continued: bool
    rendered: Any


class FolderOutput(Output):
    def __init__(
        self, target: Path, corpus: RecordSource, sources: list[PathLike], overwrite: bool
    ) -> None:
        super().__init__(target, sources)
        self._corpus, self._overwrite, names = corpus, overwrite, corpus.sources()
        # If one folder was given, every source's name starts with it, so strip that prefix.
        tops = {name.partition("/")[0] + "/" * ("/" in name) for name in names}
        self._top = top if len(tops) == 1 and (top := tops.pop()).endswith("/") else ""
        if isinstance(corpus, FileCorpus):
            refuse_inside(target, corpus.given)
        self._check(map(self._path_of, names))

    def render(self, block: Block, style: Style) -> list[FileRecords]:
        header, kind = block.header, own_writer(block.header)
        if style.new_name is not None:
            raise cannot_rename()
        if "format" not in header:
            raise cannot_give_back(self._corpus.name)
        if header["format"] in MARKUP_FORMATS:
            raise cannot_write_markup(block.files[0])
        if kind is None:
            raise self._no_file(block.files[0])
        return [
            FileRecords(name, kind, header, own.is_continued, kind.render(own, style))
            for name, own in block.by_file()
            if len(own) or header["format"] != "text"  # a removed text leaves no file
        ]

    def write(self, rendered: Iterable[Any], style: Style, space: Workspace) -> None:
        draft = FolderDraft(self.target, space.folder, self.sources)
        for name, same in groupby(chain.from_iterable(rendered), attrgetter("name")):
            first, path = next(same), self._path_of(name)
            if draft.has(path):
                raise _twice(name)
            packing = (
                PACKING_BY_SUFFIX.get(Source("", name).last_suffix)
                if first.header.get("packed", True)
                else None
            )
            with (
                draft.new_file(path) as file,
                packed(file, packing) as out,
                writing(first.kind, out, first.header, style) as writer,
            ):
                for part in chain([first], _of_the_same_file(first, same)):
                    writer.add(part.rendered)
        if isinstance(self._corpus, FileCorpus):
            for source in own_files_beside(
                item.source for item in self._corpus.found.inputs if item.format == "arrow"
            ):
                with (
                    draft.new_file(self._path_of(source.name)) as file,
                    source.path.open("rb") as own,
                ):
                    shutil.copyfileobj(own, file)
        self._check(draft.paths)
        draft.publish()
        # An earlier run may have written a text that has now been taken down.
        for path in set(map(self._path_of, self._corpus.sources())) - draft.paths.keys():
            (self.target / path).unlink(missing_ok=True)

    def _check(self, paths: Iterable[Path]) -> None:
        for path in check_folder(self.target, paths, self.sources):
            if not self._overwrite:
                refuse_replacing(path)

    def _path_of(self, name: str) -> Path:
        path = PurePosixPath(name.removeprefix(self._top))
        if (
            path.name in ("", "-")
            or ".." in path.parts
            or Path(path).anchor
            or os.pardir in Path(path).parts
            or "\0" in name
        ):
            raise self._no_file(name)
        return Path(path)

    def _no_file(self, name: str) -> UsageError:
        what = repr(name) if name not in ("", "-") else "Some of the corpus"
        return UsageError(
            f"{what} did not come from a file of text or of records, so {self.target} cannot have"
            " one like it; write a .jsonl, a .parquet or a .mmk."
        )


def _of_the_same_file(first: FileRecords, others: Iterable[FileRecords]) -> Iterator[FileRecords]:
    """Yield a file's later parts, which a cluster build may spread over indexes, if they fit."""
    for part in others:
        is_new_text = part.header["format"] == "text" and not part.is_continued
        if is_new_text or any(part.header.get(key) != first.header.get(key) for key in JOINED):
            raise _twice(part.name)
        yield part


def _twice(name: str) -> UsageError:
    return UsageError(
        f"The corpus has two files named {name}, which one folder cannot hold; clean them apart,"
        f" with {option('seen')}, or write one file."
    )
