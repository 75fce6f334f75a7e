"""JSON Lines, and telling it from other JSON."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, pairwise
from typing import Any

from ..errors import InputError
from ..support.failures import first_line
from ..text.batch import Batch
from ..text.documents import cut_records, suits_a_thread, tidy_record
from ..text.drafts import Draft
from ..text.rules import BYTE_ORDER_MARK
from ..text.tidying import tidy_all
from ._jsonlines import split_records
from .files import Source
from .records import RecordReader, Row, as_metadata, whole_lines

NESTING_LIMIT = 500
LOOKAHEAD = 1 << 20  # characters that `holds_lines` wants


def holds_lines(head: str, form: str, fields: tuple[str, ...]) -> bool:
    """Whether each line is a record. Either extension is often given to the other layout."""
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


def line_batches(
    blocks: Iterable[str], reader: RecordReader, fields: tuple[str, ...]
) -> Iterator[Draft]:
    """Usual records are split on any thread. One that is not sends its block the general way."""

    def in_general(first: int, text: str) -> Iterable[Batch]:
        return reader.batches(_line_rows(text, first, reader.source, fields))

    def make(first: int, text: str) -> Iterable[Batch]:
        return _usual_batch(text, first, reader, fields[0]) or in_general(first, text)

    # A key is compared as it is written, so the field's must need no escapes.
    is_one_key = len(fields) == 1 and re.fullmatch(r"[\w -]+", fields[0])
    for first, text in whole_lines(blocks, reader.source):
        if is_one_key and reader.takes_plain_text and suits_a_thread(text):
            yield partial(make, first, text)
        else:
            yield from in_general(first, text)


def _usual_batch(text: str, first: int, reader: RecordReader, field: str) -> list[Batch] | None:
    split = split_records(text.encode(errors="surrogatepass"), field.encode())
    if split is None:
        return None
    joined, bounds, lines, metadata, unchecked = split
    if not len(lines):
        return None
    for record in unchecked:
        try:
            rest = json.loads(metadata[record] or "{}")
        except ValueError:
            return None
        if field in rest:
            return None
        metadata[record] = as_metadata(rest)
    rules, source, lines = reader.rules, reader.source, lines + first

    def by_rules(text: str, record: int) -> bytes:
        return tidy_record(text, rules, reader.errors, source, int(lines[record]))

    texts = tidy_all(joined, bounds, rules, by_rules, are_documents=True)
    given = [joined[start:end] for start, end in pairwise(bounds.tolist())]
    return [cut_records(texts, given, lines, metadata, rules, source.name)]


def _line_rows(text: str, first: int, source: Source, fields: tuple[str, ...]) -> Iterator[Row]:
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
        yield number, record, fields


def _check_nesting(value: Any) -> None:
    level = [value]
    for _ in range(NESTING_LIMIT + 1):
        containers = (item for item in level if isinstance(item, (dict, list)))
        inside = [item.values() if isinstance(item, dict) else item for item in containers]
        if not inside:
            return
        level = list(chain.from_iterable(inside))
    raise RecursionError
