"""Reading JSON Lines, and telling it apart from other JSON."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from ..errors import InputError
from ..support.arrays import Array
from ..support.failures import first_line
from ..text._characters import is_utf8
from ..text.batch import Batch, Given
from ..text.batch_drafts import Draft, finished
from ..text.document_cutter import Labels, cut_records, suits_a_thread, tidy_records
from ..text.rules import BYTE_ORDER_MARK
from ._json_line_scanner import split_records
from .field_paths import EACH
from .json_text import exact_json, split_metadata
from .record_reader import RecordReader, RecordRow, RecordTable, framing_row, whole_lines
from .record_shapes import Header, usual_shape
from .source_file import Source, text_blocks

NESTING_LIMIT = 500
LOOKAHEAD = 1 << 20  # the bytes that `holds_lines` needs
BLANK = re.compile(rb"(?:\xef\xbb\xbf|[ \t\r\n])*+")


def holds_lines(head: str, form: str, fields: tuple[str, ...]) -> bool:
    """Return whether each line is a record, since .json and .jsonl files are often misnamed."""
    head = head.lstrip(BYTE_ORDER_MARK + " \t\r\n")
    if form == "jsonl" or not head:
        return not re.match(r"\[|\{[ \t]*\r?\n", head)
    line, _, rest = head.partition("\n")
    try:
        first = json.loads(line)
    except (ValueError, RecursionError):
        return False
    if not isinstance(first, dict):
        return False
    # Alone in its file, an object may hold the records instead of being one.
    return bool(rest.strip()) or not isinstance(first.get(fields[0], []), list)


class Lines(Sequence[bytes]):
    """A sequence of lines of a text, which are sliced out of it only on demand."""

    def __init__(self, text: bytes, places: Array) -> None:
        """`places` has four rows: the start and end of each line, and of its text's string."""
        self.text, self.places = text, np.ascontiguousarray(places)

    def __len__(self) -> int:
        return len(self.places[0])

    def __getitem__(self, which: Any) -> Any:
        if isinstance(which, int):
            return self.text[slice(*self.places[:2, which])]
        return Lines(self.text, self.places[:, which])


def line_batches(blocks: Iterable[bytes], reader: RecordReader, header: Header) -> Iterator[Draft]:
    """Batch JSON Lines on any thread. A block with an unusual record takes the general path.

    The blocks should be UTF-8, which the threads check.
    """
    source, fields, is_empty = reader.source, header["fields"], True

    def in_general(first: int, offset: int, data: bytes) -> Iterable[Draft]:
        place = source._replace(first_line=first, share=range(offset, offset + len(data)))
        text = "".join(text_blocks([data], place, "utf-8", reader.errors))
        return reader.batches(RecordTable(header, _line_rows(text, first, source, fields)))

    def make(first: int, offset: int, data: bytes) -> Iterable[Batch]:
        usual = _usual_batch(data, first, reader, header)
        return usual or finished(in_general(first, offset, data))

    offset = source.share.start if source.share else 0
    is_one_key = len(fields) == 1 and "." not in fields[0] and fields[0] != EACH
    for first, data in whole_lines(blocks, source):
        is_empty = is_empty and BLANK.fullmatch(data) is not None
        if is_one_key and reader.takes_plain_text and suits_a_thread(data):
            yield partial(make, first, offset, data)
        else:
            yield from in_general(first, offset, data)
        offset += len(data) + 1
    if is_empty:
        yield from reader.batches(RecordTable(header, [framing_row()]))


def _usual_batch(
    data: bytes, first: int, reader: RecordReader, header: Header
) -> list[Batch] | None:
    [field] = header["fields"]
    if not is_utf8(data) or (split := split_records(data, exact_json(field)[1:-1])) is None:
        return None
    joined, bounds, rows, metadata, unchecked = split
    lines, positions = rows[:2]
    if not len(lines):
        return None
    shape_at = {position: usual_shape(field, position) for position in set(positions.tolist())}
    shapes = list(map(shape_at.__getitem__, positions.tolist()))
    for record in unchecked:
        try:
            rest = json.loads(metadata[record] or "{}")
        except ValueError:
            return None
        metadata[record], exact = split_metadata(rest)
        if exact:
            shapes[record] = usual_shape(field, int(positions[record]), b"", exact_json(exact))
    rules, source, lines = reader.rules, reader.source, lines + first
    given = Given(joined, bounds[:-1], bounds[1:] - 1)
    texts = tidy_records(given, lines, rules, reader.errors, source)
    labels = Labels(reader.header(header), lines, metadata, shapes, Lines(data, rows[2:]))
    return [cut_records(texts, given, labels, rules, source.name)]


def _line_rows(
    text: str, first: int, source: Source, fields: tuple[str, ...]
) -> Iterator[RecordRow]:
    decode = json.JSONDecoder().decode
    for number, line in enumerate(text.split("\n"), first):
        line = line.removeprefix(BYTE_ORDER_MARK)
        if not line or line.isspace():
            continue
        try:
            record = decode(line)
            if line.count("[") + line.count("{") > NESTING_LIMIT:
                _check_nesting(record)
        except ValueError as error:
            fault = (
                f"{error.msg.removesuffix(' at')} at column {error.colno}"
                if isinstance(error, json.JSONDecodeError)
                else first_line(error)
            )
            if "}\r{" in line:
                fault = "carriage returns alone stand between its records; save it with line feeds"
            raise InputError(
                f"{source}, line {number:,}, is not a JSON object on one line ({fault})."
            ) from None
        except RecursionError:
            raise InputError(
                f"{source}, line {number:,}, is nested more than {NESTING_LIMIT} deep."
            ) from None
        if not isinstance(record, dict):
            raise InputError(
                f"{source}, line {number:,}, is not a JSON object; JSON Lines has one on each line."
            )
        yield number, record, fields, b"", line


def _check_nesting(value: Any) -> None:
    level = [value]
    for _ in range(NESTING_LIMIT + 1):
        containers = (item for item in level if isinstance(item, (dict, list)))
        inside = [item.values() if isinstance(item, dict) else item for item in containers]
        if not inside:
            return
        level = list(chain.from_iterable(inside))
    raise RecursionError
