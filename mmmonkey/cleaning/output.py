"""Where a cleaned corpus goes: into one file, a folder of files, or an index."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import UsageError
from ..messages import option
from ..sources.record_shapes import Header
from ..support.argument_checks import PathLike, import_extra
from .block import Block
from .record_source import Workspace
from .writers.csv_writer import TableWriter
from .writers.json_lines_writer import JsonLinesWriter
from .writers.json_tree_writer import TreeWriter
from .writers.record_writer import RecordWriter, Style
from .writers.text_writer import TextWriter


class Output(ABC):
    """A destination for the corpus. Its constructor checks all that it can before work starts."""

    gives_records = True
    uses_arrow = False

    def __init__(self, target: Path, sources: list[PathLike]) -> None:
        self.target, self.sources = target, sources  # the sources are for the output guard

    @abstractmethod
    def render(self, block: Block, style: Style) -> Any:
        """Convert a block to what `write` takes. This may run on any thread."""

    @abstractmethod
    def write(self, rendered: Iterable[Any], style: Style, space: Workspace) -> None:
        """Write the rendered blocks. The output appears whole or not at all."""


def refuse_replacing(path: Path) -> None:
    """Refuse to replace a file that is not empty, as it may be a corpus and not an old output."""
    if path.exists() and os.path.getsize(path):
        raise UsageError(f"{path} exists, and is replaced only with {option('overwrite', True)}.")


def cannot_write_markup(name: object) -> UsageError:
    return UsageError(
        f"Markup is read for its text alone, so {name} cannot be written as it came; write a .jsonl"
        f" or a .parquet, or keep the markup with {option('format', 'text')}."
    )


def own_writer(header: Header) -> type[RecordWriter] | None:
    """Return the writer for the format that a block came from, or None if there is none."""
    match header.get("format"):
        case "text":
            return TextWriter
        case "jsonl":
            return JsonLinesWriter
        case "json":
            return TreeWriter
        case "csv" | "tsv" | "plain-tsv":
            return TableWriter
        case "parquet" | "arrow":
            import_extra("pyarrow", "parquet")
            from .writers.parquet_writer import ColumnarWriter

            return ColumnarWriter
    return None


@contextmanager
def writing(
    kind: type[RecordWriter], file: BinaryIO, header: Header, style: Style
) -> Iterator[RecordWriter]:
    writer = kind(file, header, style)
    try:
        yield writer
        writer.finish()
    except BaseException:
        writer.abandon()
        raise
