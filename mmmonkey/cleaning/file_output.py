"""Writing a cleaned corpus as one file, in the format that its extension names."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

from ..errors import UsageError
from ..sources.formats import COLUMNAR_FORMATS, FORMAT_BY_SUFFIX, MARKUP_FORMATS, TABLE_FORMATS
from ..sources.record_shapes import Header
from ..sources.source_file import Source
from ..storage.compressed_output import opens_unpacked_with, replacing_packed
from ..storage.output_guard import INDEX, PACKINGS, FileKind, check_output, opens_with
from ..support.argument_checks import PathLike, import_extra
from .block import Block
from .output import Output, cannot_write_markup, own_writer, refuse_replacing, writing
from .record_source import RecordSource, Workspace
from .writers.csv_writer import TableWriter
from .writers.json_lines_writer import JsonLinesWriter
from .writers.json_tree_writer import ArrayWriter, TreeWriter
from .writers.record_writer import RecordWriter, Style, cannot_rename

BLANKS = rb"(\xef\xbb\xbf)?\s*"
NAMES = {
    "jsonl": ("a corpus in JSON Lines", opens_unpacked_with(BLANKS + rb'\{[ \t]*"')),
    "json": ("a corpus in JSON", opens_unpacked_with(BLANKS + rb"[\[{]")),
    "parquet": ("a corpus in Parquet", opens_with(b"PAR1")),
    "arrow": ("a corpus in Arrow", opens_with(rb"ARROW1|\xff{4}")),
}
TEXT = "a corpus of text", lambda file: not INDEX.recognises(file)


class FileOutput(Output):
    def __init__(
        self, target: Path, corpus: RecordSource, sources: list[PathLike], overwrite: bool
    ) -> None:
        super().__init__(target, sources)
        named, files = Source(target, target.name), corpus.sources()
        form = FORMAT_BY_SUFFIX.get(named.suffix)
        self._form = None if form in MARKUP_FORMATS else form  # markup may have been read as text
        # A single input with the same extension is written just as it would be in a folder.
        self._is_copy = len(files) == 1 and Source("", files[0]).suffix == named.suffix != ""
        self.uses_arrow = self._form in COLUMNAR_FORMATS
        is_known = self._form in (*NAMES, *TABLE_FORMATS) or (self._is_copy and not self._form)
        if not is_known or (
            named.compressed and (self.uses_arrow or named.last_suffix not in PACKINGS)
        ):
            raise UsageError(
                f"The name {target} does not say what to write; end it in .jsonl, which .gz or .zst"
                " may follow, in .parquet, in .mmk, or in / for files like the corpus's own."
            )
        name, recognises = NAMES.get(self._form or "", TEXT)
        self._kind = FileKind(name, (named.suffix,), recognises, packs=not self.uses_arrow)
        check_output(target, self._kind, sources)
        if not overwrite:
            refuse_replacing(target)
        self._columnar = self._columnar_writer(corpus) if self.uses_arrow else None

    def render(self, block: Block, style: Style) -> tuple[type[RecordWriter], Header, Any]:
        kind, header = self._writer_for(block.header)
        if (
            style.new_name
            and issubclass(kind, (TreeWriter, TableWriter))
            and kind is not ArrayWriter
        ):
            raise cannot_rename()
        return kind, header, kind.render(block, style)

    def write(self, rendered: Iterable[Any], style: Style, space: Workspace) -> None:
        rest = iter(rendered)
        with replacing_packed(self.target, self._kind, self.sources) as file:
            if (first := next(rest, None)) is None:
                raise UsageError("The corpus has no file to write.")
            with writing(first[0], file, first[1], style) as writer:
                for kind, _, each in chain([first], rest):
                    if kind is not first[0]:
                        raise UsageError(f"The corpus's files are too unlike to be {self.target}.")
                    writer.add(each)

    def _writer_for(self, header: Header) -> tuple[type[RecordWriter], Header]:
        """Choose the writer for a block's header, and the header of the file that it will write."""
        form, own = header.get("format"), own_writer(header)
        if self._columnar:
            kind, new = self._columnar
            return kind, (header if form == self._form and "schema" in new else {}) | new
        is_table = (
            own is TableWriter
            and (form == "csv") == (self._form == "csv")
            and self._form in TABLE_FORMATS
        )
        is_misnamed = self._form and (form == "text" or (form, self._form) == ("json", "jsonl"))
        if own and (is_table or (self._is_copy and not is_misnamed)):
            return own, header
        if self._form not in NAMES and form in MARKUP_FORMATS:
            raise cannot_write_markup(self.target)
        if self._form not in NAMES:
            raise UsageError(
                f"{self.target} can only be written from files of its own format; write a folder,"
                " JSON Lines or Parquet."
            )
        return JsonLinesWriter if self._form == "jsonl" else ArrayWriter, {}

    def _columnar_writer(self, corpus: RecordSource) -> tuple[type[RecordWriter], Header]:
        import_extra("pyarrow", "parquet")
        from ..sources.arrow_values import is_like_json, schema_text
        from .writers.parquet_writer import ColumnarWriter, InferringWriter, common_schema

        schemas = corpus.schemas()
        if all(schema is not None for schema in schemas):
            return ColumnarWriter, {
                "format": self._form,
                "schema": schema_text(common_schema(schemas)),
            }
        if not all(
            is_like_json(field.type) for schema in filter(None, schemas) for field in schema
        ):
            raise UsageError(
                f"Only some of the corpus's files have a schema, and in {self.target} they would"
                " lose their types; write a folder."
            )
        return InferringWriter, {"format": self._form}
