"""The base class of the writers, and helpers that several of them share."""

import codecs
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, NamedTuple

from ...errors import UsageError
from ...index.readers.metadata_fields import parse_metadata
from ...messages import option
from ...sources.record_shapes import Header, ids_in
from ...support.spool import Scratch
from ..block import Block


class Style(NamedTuple):
    """The user's choices about the output, and scratch space for the writers."""

    field: Callable[[], str]  # names the text field of a document that came from no record
    new_name: str | None  # a new name for the text field of a record
    # After a takedown, this marks values that must leave no trace, even if no record has them.
    bans: Callable[[Any], bool] | None
    scratch: Scratch


class RecordWriter(ABC):
    """A writer of one file. Blocks are rendered on any thread, and added in order."""

    @classmethod
    @abstractmethod
    def render(cls, block: Block, style: Style) -> Any: ...

    def __init__(self, file: BinaryIO, header: Header, style: Style) -> None:
        """`header` is that of the source file to imitate, or is empty."""
        self._file, self._header, self._style = file, header, style
        encoding = header.get("encoding") or "utf-8"
        self._encoder = None
        # The only character that the encoding can lack is U+FFFD, from replaced decoding errors.
        if encoding != "utf-8":
            self._encoder = codecs.getincrementalencoder(encoding)("replace")

    def add(self, rendered: Any) -> None:
        """Write a rendered block, which by default is UTF-8, in the file's encoding."""
        self._file.write(
            self._encoder.encode(str(rendered, "utf-8")) if self._encoder else rendered
        )

    def finish(self) -> None:
        if self._encoder:
            self._file.write(self._encoder.encode("", final=True))

    def abandon(self) -> None:
        """Release any resources after a failure."""
        return


def as_records(block: Block, style: Style) -> Iterator[dict[str, Any]]:
    """Yield records as dicts, for writing in another format. NaN is kept only if from JSON."""
    if block.is_loose:
        yield from _loose_records(block, style.field())
        return
    old = renamed_field(block.header, style)
    for record in block.values(exact=block.header["format"] in ("jsonl", "json")):
        if record is not None:
            yield _renamed(record, old, style.new_name) if old and style.new_name else record


def renamed_field(header: Header, style: Style) -> str | None:
    """Return the name of the field to rename, or None if there is none."""
    if style.new_name is None or header["fields"] == [style.new_name]:
        return None
    if len(header["fields"]) > 1:
        raise cannot_rename()
    return str(header["fields"][0])


def cannot_rename() -> UsageError:
    return UsageError(
        f"{option('out_field')} renames a record's one text field, if that is at its top level and"
        " the output is one file of JSON Lines, Parquet or Arrow."
    )


def name_is_taken(name: str) -> UsageError:
    return UsageError(
        f"The metadata has the key {name!r} already; give another {option('out_field')}."
    )


def _renamed(record: dict[str, Any], old: str, new: str) -> dict[str, Any]:
    if old not in record:
        raise cannot_rename()
    if new in record:
        raise name_is_taken(new)
    return {new if key == old else key: value for key, value in record.items()}


def _loose_records(block: Block, field: str) -> Iterator[dict[str, Any]]:
    documents, are_ids, is_raw = block.documents, block.header.get("ids"), block.is_raw
    columns = documents.starts.tolist(), documents.ends.tolist(), documents.is_framing.tolist()
    for metadata, start, end, is_framing in zip(
        parse_metadata(documents.metadata), *columns, strict=True
    ):
        if not is_framing:
            text = block.text[start:end]
            yield metadata | {
                field: ids_in(text, None) if are_ids else text if is_raw else text.decode()
            }
