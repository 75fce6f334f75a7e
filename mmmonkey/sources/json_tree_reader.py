"""Reading JSON other than JSON Lines: an array of records, or an object that holds one."""

import json
import re
import tempfile
from collections.abc import Generator, Iterable, Iterator
from decimal import Decimal
from functools import lru_cache, partial
from itertools import chain
from math import nan
from operator import is_not
from typing import IO, Any

import ijson

from ..errors import InputError
from ..messages import option
from ..support.failures import first_line
from ..text.document_cutter import half_a_pair
from ..text.rules import BYTE_ORDER_MARK
from .field_paths import EACH, USUAL_FIELD, choices, distinct, has
from .json_lines_reader import NESTING_LIMIT
from .json_text import exact_json
from .record_reader import RecordRow, check_length, framing_row
from .source_file import Source, UnfitError

HELD_LIMIT = 100_000  # keys and elements kept in memory, of an object that may hold the records
KEY = "key"  # the metadata field for the key of a record that is a value in an object
STRING = r'"(?:[^"\\]++|\\.)*+"'
WHOLE_TOKENS = re.compile(rf'(?s)(?:[^",]*+(?:,|{STRING}))*+')
NUMBER = re.compile(rf"(?s)({STRING})|NaN|-?Infinity|-?[0-9][-+.eE0-9]*")
HUGE_NUMBER = re.compile(r"[0-9](?:(?<![0-9]{2})[0-9]{600}|(?<=[-+eE].)[0-9]{9})")
SURROGATE = re.compile(r"(?i)\\ud[89a-f]")
LONE_SURROGATE = re.compile(r"(?i)(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..")

NAN = "0E+999"  # numbers that ijson accepts stand in for those that it rejects
SPELLINGS = {"NaN": NAN, "Infinity": "1e999", "-Infinity": "-1e999"}

KeyPaths = tuple[str, ...]
Steps = tuple[str | int, ...]  # a path from the top of the file, as keys and indexes


class Envelope:
    """Notes on the JSON around the records, held back until it is clear that there are records."""

    def __init__(self) -> None:
        self._notes: list[dict[str, Any]] = []
        self._file: IO[bytes] | None = None

    def add(self, note: dict[str, Any]) -> None:
        self._notes.append(note)
        if len(self._notes) > HELD_LIMIT:
            self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
            self._file.writelines(exact_json(note) + b"\n" for note in self._notes)
            self._notes.clear()

    def __bool__(self) -> bool:
        return bool(self._notes or self._file)

    def rows(self, line: int) -> Iterator[RecordRow]:
        if self._file:
            self._file.seek(0)
            yield from (framing_row(note.rstrip(), line) for note in self._file)
        yield from (framing_row(exact_json(note), line) for note in self._notes)
        self.clear()

    def clear(self) -> None:
        if self._file:
            self._file.close()
        self._notes, self._file = [], None


class TreeReader:
    """A streaming reader that holds one record at a time. Record numbers serve as line numbers."""

    def __init__(
        self, blocks: Iterable[str], source: Source, fields: KeyPaths, errors: str
    ) -> None:
        self._source, self._fields = source, fields
        self._events = ijson.basic_parse(
            ijson.from_iter(_for_ijson(blocks, source, errors)), multiple_values=True
        )
        self._count = self._held = 0
        self._top: dict[str, Any] = {}
        self._lists: list[str] = []  # the paths of the lists that held records
        self._envelope = Envelope()

    def rows(self, *, may_hold: bool) -> Iterator[RecordRow]:
        """Yield the records. With `may_hold`, a top-level object may be a container of them."""
        try:
            for number, (event, value) in enumerate(self._events):
                if self._lists:
                    raise self._ambiguous("one of several objects", option("format", "jsonl"))
                if event == "start_array":
                    yield from self._array_rows((number,))
                elif event == "start_map" and may_hold:
                    yield from self._object_rows((number,))
                else:
                    yield self._row(self._value(event, value, 0), self._fields, _note(()))
        except (ijson.JSONError, ValueError, ArithmeticError) as error:
            place = f" after its record {self._count:,}" if self._count else ""
            raise InputError(f"{self._source} is not JSON{place} ({first_line(error)}).") from None
        except RecursionError:
            raise InputError(f"{self._source} is nested more than {NESTING_LIMIT} deep.") from None
        finally:
            self._envelope.clear()

    def _array_rows(self, steps: Steps) -> Iterator[RecordRow]:
        self._envelope.add({"in": steps})
        for element in self._elements(1):
            if element is None:
                self._envelope.add({"in": steps, "value": None})
                continue
            is_bare = self._fields == (USUAL_FIELD,) and isinstance(element, str)
            record = {USUAL_FIELD: element} if is_bare else element
            row = self._row(record, self._fields, _note(steps, is_bare))
            if self._envelope:
                yield from self._envelope.rows(self._count)
            yield row
        yield from self._envelope.rows(self._count + 1)

    def _object_rows(self, steps: Steps) -> Iterator[RecordRow]:
        self._top, self._held = {}, 0
        yield from self._search_object(self._top, steps)
        is_record = any(has(self._top, field) for field in self._fields if EACH not in field)
        is_record |= not self._lists and any(has(self._top, field) for field in self._fields)
        if self._lists and is_record:
            raise self._ambiguous(
                "a record", option("field", f"{self._lists[0]}.{self._fields[0]}")
            )
        if self._lists:
            yield from self._envelope.rows(self._count + 1)
            return
        self._envelope.clear()
        if not is_record and not self._count:
            reason = f"has no field {self._fields[0]!r}"
            raise UnfitError(
                self._source,
                reason,
                f"choose with {option('field')} from: {choices(self._top)}",
            )
        if self._held > HELD_LIMIT:
            raise InputError(
                f"{self._source} is one huge record; read it with {option('format', 'jsonl')}."
            )
        yield self._row(self._top, self._fields, _note(()))

    def _search_object(self, kept: dict[str, Any], steps: Steps) -> Iterator[RecordRow]:
        """Yield the records in an object's lists, and put its other members in `kept`."""
        _check_depth(len(steps))
        way = ".".join([*map(str, steps[1:]), EACH])
        if all(f"{field}.".startswith(f"{way}.") for field in self._fields):
            yield from self._keyed_rows(steps, way)
            return
        for key in self._keys(steps):
            event, value = next(self._events)
            if event == "start_map":
                kept[key] = {}
                yield from self._search_object(kept[key], (*steps, key))
            elif event == "start_array":
                others = yield from self._search_list((*steps, key))
                if others is not None:
                    kept[key] = others
            else:
                kept[key] = self._value(event, value, len(steps))
                self._envelope.add({"at": (*steps, key), "value": kept[key]})
            if not self._may_keep():
                kept.pop(key, None)

    def _keyed_rows(self, steps: Steps, way: str) -> Iterator[RecordRow]:
        """Yield each value of an object as a record, with its key as metadata."""
        paths = tuple(field[len(way) + 1 :] or USUAL_FIELD for field in self._fields)
        is_bare = self._fields == (way,)
        for key in self._keys(steps):
            event, value = next(self._events)
            value = self._value(event, value, len(steps))
            own = {USUAL_FIELD: value} if is_bare else value
            if not isinstance(own, dict):
                self._envelope.add({"at": (*steps, key), "value": value})
                continue
            self._lists[:] = [way]
            yield from self._envelope.rows(self._count + 1)
            name = distinct([*own, KEY])[-1]
            note = exact_json({"in": steps, "key": name} | ({"bare": True} if is_bare else {}))
            yield self._row({name: key} | own, paths, note)

    def _keys(self, steps: Steps) -> Iterator[str]:
        """Yield each key of an open object. The caller must then read the key's value."""
        for number, (event, key) in enumerate(self._events):
            if event == "end_map":
                if not number:
                    self._envelope.add({"at": steps, "value": {}})
                return
            yield key

    def _search_list(self, steps: Steps) -> Generator[RecordRow, None, list[Any] | None]:
        """Yield a list's records or, if its elements are not records, return the elements."""
        elements, path = self._elements(len(steps)), ".".join(map(str, steps[1:]))
        kept: list[Any] = []
        self._envelope.add({"in": steps})
        for element in elements:
            if paths := self._paths_in(element, path):
                self._lists.append(path)
                yield from self._envelope.rows(self._count + 1)
                records = chain(filter(partial(is_not, None), kept), [element], elements)
                for number, record in enumerate(records):
                    yield from self._list_rows(record, paths, steps, number, paths == (path,))
                return None
            self._envelope.add({"in": steps, "value": element})
            if self._may_keep():
                kept.append(element)
        return kept

    def _list_rows(
        self, element: Any, paths: KeyPaths, steps: Steps, number: int, holds_text: bool
    ) -> Iterable[RecordRow]:
        if holds_text and not isinstance(element, dict):
            return [self._row({paths[0]: element}, paths, _note(steps, True))]
        if element is None:
            return [framing_row(exact_json({"in": steps, "value": None}), self._count + 1)]
        return self._innermost(element, paths, (*steps, number), [element])

    def _paths_in(self, element: Any, path: str) -> KeyPaths:
        """Return the paths of the text if this element of the list at `path` is a record."""
        if self._fields == (path,) and isinstance(element, (str, list)):
            return self._fields
        inner = tuple(field.removeprefix(f"{path}.") for field in self._fields)
        if all(field.startswith(f"{path}.") for field in self._fields):
            return inner if any(has(element, field) for field in inner) else ()
        if any(has(element, field) for field in self._fields):
            return () if any(has(self._top, field) for field in self._fields) else self._fields
        return ()

    def _innermost(
        self, record: Any, paths: KeyPaths, steps: Steps, own: list[Any]
    ) -> Iterator[RecordRow]:
        """Yield the records of the deepest list that all the paths go through.

        `own` holds the elements on the path to this one, without the fields that they inherit.
        """
        key = paths[0].partition(".")[0]
        inner = record.get(key) if isinstance(record, dict) else None
        if (
            isinstance(inner, list)
            and all(isinstance(element, dict) for element in inner)
            and all(path.startswith(f"{key}.") and path not in record for path in paths)
        ):
            paths = tuple(path.removeprefix(f"{key}.") for path in paths)
            inherited = {
                name: value
                for name, value in record.items()
                if name not in paths and not isinstance(value, (dict, list))
            }
            if not inner:
                yield framing_row(_nested_note((*steps, key), own, {}, {}), self._count + 1)
            for number, element in enumerate(inner):
                place = *steps, key, number
                yield from self._innermost(inherited | element, paths, place, [*own, element])
        elif len(own) == 1:
            yield self._row(record, paths, _note(steps[:-1]))
        else:
            yield self._row(record, paths, _nested_note(steps[:-1], own[:-1], own[-1], record))

    def _row(self, record: Any, paths: KeyPaths, note: bytes) -> RecordRow:
        if not isinstance(record, dict):
            if not self._count:
                raise UnfitError(self._source, "holds no records", "each must be a JSON object")
            raise InputError(f"{self._source}, record {self._count + 1:,}, is not a JSON object.")
        self._count += 1
        return self._count, record, paths, note, None

    def _may_keep(self) -> bool:
        self._held += 1
        return self._held <= HELD_LIMIT

    def _ambiguous(self, what: str, remedy: str) -> InputError:
        return InputError(
            f"{self._source} has an object that holds records in {self._lists[0]!r} and is also"
            f" {what}; say which you mean, as with " + remedy + "."
        )

    def _elements(self, depth: int) -> Iterator[Any]:
        for event, value in self._events:
            if event == "end_array":
                return
            yield self._value(event, value, depth)

    def _value(self, event: str, value: Any, depth: int) -> Any:
        """Read the whole value that starts with this event."""
        if event not in ("start_map", "start_array"):
            return _float(value) if type(value) is Decimal else value
        builder = ijson.ObjectBuilder()
        level = depth
        for step, content in chain([(event, value)], self._events):
            builder.event(step, _float(content) if type(content) is Decimal else content)
            if step in ("start_map", "start_array"):
                level += 1
                _check_depth(level)
            elif step in ("end_map", "end_array"):
                level -= 1
                if level == depth:
                    break
        return builder.value


@lru_cache(16)
def _note(steps: Steps, is_bare: bool = False) -> bytes:
    """Return the note for a record in the list at `steps`. A bare record is only its text."""
    return exact_json({"in": steps, "bare": True} if is_bare else {"in": steps})


def _nested_note(
    steps: Steps, outers: list[Any], own: dict[str, Any], record: dict[str, Any]
) -> bytes:
    """Return the note for a nested record, which lists the members of its enclosing elements.

    A member that the record inherited is listed by name alone, and any other with its value.
    """
    ways = steps[-2 * len(outers) + 1 :: 2]
    members = [
        [
            name
            if name == way or (name not in own and record.get(name, ...) is value)
            else [name, value]
            for name, value in outer.items()
        ]
        for outer, way in zip(outers, ways, strict=True)
    ]
    return exact_json({"in": steps, "keys": list(own), "outer": members})


def _float(number: Decimal) -> float:
    return nan if not number and str(number) == NAN else float(number)


def _check_depth(depth: int) -> None:
    if depth > NESTING_LIMIT:
        raise RecursionError


def _for_ijson(blocks: Iterable[str], source: Source, errors: str) -> Iterator[bytes]:
    """Yield the text in pieces that end outside strings, patched to parse as JSON Lines does.

    ijson rejects the NaN that Python writes, crashes on a number that Python rejects, turns a lone
    surrogate into `?`, and takes quadratic time on a string that arrives in many pieces.
    """
    held, line = "", 1
    due = 0  # a long string is searched for its end only when its length has doubled
    for block in blocks:
        held += block
        if len(held) > due:
            end = WHOLE_TOKENS.match(held).end()  # type: ignore[union-attr]
            piece, held = held[:end], held[end:]
            if piece:
                yield _mended(piece, source, line, errors)
            line, due = line + piece.count("\n"), 2 * len(held)
            check_length(len(held), source, line)
    if held:
        yield _mended(held, source, line, errors)


def _respelled(number: str) -> str:
    text = json.dumps(json.loads(number))
    return SPELLINGS.get(text, text)


def _mended(text: str, source: Source, line: int, errors: str) -> bytes:
    def whole_character(found: re.Match[str]) -> str:
        if found[1] or errors == "replace":
            return found[1] or "\ufffd"
        raise half_a_pair(source, line + found.string.count("\n", 0, found.start()))

    if "NaN" in text or "Infinity" in text or HUGE_NUMBER.search(text):
        text = NUMBER.sub(lambda found: found[1] or _respelled(found[0]), text)
    if SURROGATE.search(text):
        text = LONE_SURROGATE.sub(whole_character, text)
    return text.removeprefix(BYTE_ORDER_MARK).encode(errors="replace")
