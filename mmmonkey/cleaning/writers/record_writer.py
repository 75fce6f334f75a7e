"""What every format's writer does, and what several of them share."""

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
    """What the user has said about the output."""

    field: Callable[[], str]  # for the text of a document that came from no record
    new_name: str | None  # for the text of a record
    # After a takedown, which values may leave no trace, though no record has them any more.
    bans: Callable[[Any], bool] | None
    scratch: Scratch


class RecordWriter(ABC):
    """Writes one file. Blocks are rendered on any thread, and added in their order."""

    @classmethod
    @abstractmethod
    def render(cls, block: Block, style: Style) -> Any: ...

    def __init__(self, file: BinaryIO, header: Header, style: Style) -> None:
        """`header` is that of the file which this one is to be like, or empty."""
        self._file, self._header, self._style = file, header, style
        encoding = header.get("encoding") or "utf-8"
        self._encoder = None
        # What the encoding lacks can only be U+FFFD, from errors that were let through.
        if encoding != "utf-8":
            self._encoder = codecs.getincrementalencoder(encoding)("replace")

    def add(self, rendered: Any) -> None:
        """By default it is UTF-8."""
        self._file.write(
            self._encoder.encode(str(rendered, "utf-8")) if self._encoder else rendered
        )

    def finish(self) -> None:
        if self._encoder:
            self._file.write(self._encoder.encode("", final=True))

    def abandon(self) -> None:
        """After a failure."""
        return


def as_records(block: Block, style: Style) -> Iterator[dict[str, Any]]:
    """For a format other than the block's own. Only JSON's own NaN stays one."""
    if block.is_loose:
        yield from _loose_records(block, style.field())
        return
    old = renamed_field(block.header, style)
    for record in block.values(exact=block.header["format"] in ("jsonl", "json")):
        if record is not None:
            yield _renamed(record, old, style.new_name) if old and style.new_name else record


def renamed_field(header: Header, style: Style) -> str | None:
    """The one that is to get a new name."""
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
