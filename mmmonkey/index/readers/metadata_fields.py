"""The documents' values for a field: `document`, `source`, or a path into their metadata."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, pairwise
from threading import Lock
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from ...errors import UsageError
from ...sources.field_paths import listed, take
from ...storage.labels import LabelReader
from ...support.arrays import Array
from ...support.failures import parsing
from ...text.normal_forms import normalized
from .corpus_reader import CorpusReader
from .file_reader import LABELS, METADATA

Value: TypeAlias = str | int | float | bool | None
ReadFrame: TypeAlias = Callable[[], tuple[Array, list[bytes]]]

INSIDE = "metadata."  # a prefix to reach a metadata field named `source` or `document`
WHOLE = re.compile(r"-?[0-9]+(?=\.0+$)")
TRUTHS = {"True": "true", "TRUE": "true", "False": "false", "FALSE": "false"}
FRAMES_LISTED = 50  # frames read to list the fields in an error message

_fields: WeakKeyDictionary[CorpusReader, dict[str, "Field"]] = WeakKeyDictionary()


class Field:
    """One field's values in every document, read lazily a frame at a time.

    Documents with the same values share a *kind*, which is an index into `values`.
    """

    def __init__(self, reader: CorpusReader, name: str) -> None:
        self._name, self._section = name, "sources" if name == "source" else "metadata"
        with parsing(reader.name, LABELS):
            self._frames = _frames_of(reader, self._section)
        self._bounds = np.array([*(first for first, _ in self._frames), reader.documents])
        self._is_read = np.zeros(len(self._frames), bool)
        self._kinds = np.zeros(reader.documents, np.uint32)
        self._numbers: dict[object, int] = {}
        self._lock, self._corpus = Lock(), reader.name
        self.values: list[tuple[Value, ...]] = []  # for each kind; a list field has several
        if not any(map(self._read, range(len(self._frames)))):
            raise no_such_field(name, all_fields(reader, FRAMES_LISTED))

    def kinds_of(self, documents: Array) -> Array:
        """Return the kind of each document. The documents must be ascending."""
        is_needed = np.diff(documents.searchsorted(self._bounds)) > 0
        for frame in np.flatnonzero(is_needed & ~self._is_read).tolist():
            self._read(frame)
        return self._kinds[documents]

    def documents_with(self, is_wanted: Callable[[tuple[Value, ...]], bool]) -> Iterator[Array]:
        """Yield each frame's wanted documents. It caches no values, as all may be distinct."""
        for frame, (start, stop) in enumerate(pairwise(self._bounds.tolist())):
            with parsing(self._corpus, LABELS):
                firsts, found = self._labels(frame)
                if self._section == "metadata":
                    found = [_at(record, self._name) for record in found]
                fits = np.array([is_wanted(_different(values)) for values in found])
                documents = np.flatnonzero(fits.repeat(np.diff(firsts, append=stop))) + start
            yield documents

    def _read(self, frame: int) -> bool:
        """Read a frame, and return whether any of its documents has the field."""
        with self._lock, parsing(self._corpus, LABELS):
            firsts, found = self._labels(frame)
            is_held = self._section == "sources"
            if self._section == "metadata":
                is_held = any(self._name in record for record in found)
                found = [_at(record, self._name) for record in found]
            kinds = np.array(list(map(self._kind, found)), np.uint32)
            start, stop = self._bounds[frame : frame + 2]
            self._kinds[start:stop] = kinds.repeat(np.diff(firsts, append=stop))
            self._is_read[frame] = True
        return is_held or any(self.values[kind] != (None,) for kind in set(kinds.tolist()))

    def _labels(self, frame: int) -> tuple[Array, list[Any]]:
        firsts, labels = self._frames[frame][1]()
        start, stop = self._bounds[frame : frame + 2]
        if not 0 <= start == firsts[0] <= firsts.max() <= stop <= self._bounds[-1]:
            raise ValueError("a label is for no document")
        if self._section == "sources":
            return firsts, list(map(os.fsdecode, labels))
        return firsts, parse_metadata(labels)

    def _kind(self, found: str | int | list[Any]) -> int:
        key = (repr(found),) if isinstance(found, list) else found
        kind = self._numbers.setdefault(key, len(self.values))
        if kind == len(self.values):
            self.values.append(_different(found))
        return kind


def field_of(reader: CorpusReader, name: str) -> Field:
    known = _fields.setdefault(reader, {})
    if name not in known:
        known[name] = Field(reader, name)
    return known[name]


def all_fields(reader: CorpusReader, most_frames: int = 1000) -> list[str]:
    """List the metadata's fields. If it is huge, read only an evenly spaced sample of frames."""
    with parsing(reader.name, LABELS):
        frames = _frames_of(reader, "metadata")
        some = (parse_metadata(read()[1]) for _, read in frames[:: len(frames) // most_frames + 1])
        return list({name: None for records in some for name in field_names(records)})


def known_values(reader: CorpusReader, name: str) -> Iterable[str]:
    """Return the distinct values of a field that have been read so far."""
    if name == "document":
        return map(str, range(reader.documents))
    values = chain.from_iterable(field_of(reader, name).values)
    return dict.fromkeys(filter(None, map(text_of, values)))


def parse_metadata(labels: Iterable[bytes]) -> list[Any]:
    records = list(METADATA.decode(f"[{b','.join(x or b'{}' for x in labels).decode()}]"))
    if not set(map(type, records)) <= {dict}:
        raise ValueError("it is no object")
    return records


def values_at(record: Any, path: str) -> tuple[Value, ...]:
    """Return the distinct values at a path in a record, or `(None,)` if there are none."""
    return _different(_at(record, path))


def field_names(records: Iterable[Any]) -> list[str]:
    return [column_name(path) for record in records for path in _paths(record)]


def no_such_field(name: str, known: Iterable[str]) -> UsageError:
    names = listed(dict.fromkeys(chain(["source", "document"], known)))
    return UsageError(f"No document has the field {name!r}; the fields are {names}.")


def source_names(reader: CorpusReader) -> list[str]:
    """Return the distinct names of the documents' sources."""
    with parsing(reader.name, LABELS):
        frames = (read()[1] for _, read in _frames_of(reader, "sources"))
        return list(map(os.fsdecode, dict.fromkeys(chain.from_iterable(frames))))


def text_of(value: Any) -> str:
    """Return a value's canonical text, so that 1.0 equals 1 and TRUE equals true. None is ''."""
    if type(value) is int:
        return str(value)
    text = "" if value is None else normalized("NFC", str(value).strip())
    return whole[0] if (whole := WHOLE.match(text)) else TRUTHS.get(text, text)


def column_name(path: str, taken: Iterable[str] = ("source", "document")) -> str:
    return INSIDE + path if path in taken else path


def _frames_of(reader: CorpusReader, section: str) -> list[tuple[int, ReadFrame]]:
    """Return `LabelReader.frames` for all the files, with the corpus's document numbers."""

    def renumbered(read: ReadFrame, first_document: int) -> tuple[Array, list[bytes]]:
        documents, labels = read()
        return documents + first_document, labels

    return [
        (member.first_document + first, partial(renumbered, read, member.first_document))
        for member in reader.members
        for first, read in LabelReader(member.scan.arrays, section).frames()
    ]


def _at(record: Any, path: str) -> Any:
    """Return a top-level string or integer as it is, or else a list of the values at the path."""
    if type(value := record.get(path)) in (str, int):  # the usual case, and far faster
        return value
    found = take(record, path)[0] or take({INSIDE[:-1]: record}, path)[0]
    return [each for value in found for each in (value if isinstance(value, list) else [value])]


def _different(values: str | int | list[Any]) -> tuple[Value, ...]:
    if not isinstance(values, list):
        return (values,)
    plain = {text_of(value): value for value in map(_plain, values) if value is not None}
    return tuple(plain.values()) or (None,)


def _plain(value: Any) -> Value:
    is_plain = not isinstance(value, (dict, list))
    return value if is_plain else json.dumps(value, ensure_ascii=False)


def _paths(value: Any, before: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _paths(inner, f"{before}.{key}" if before else key)
    elif isinstance(value, list) and value:
        yield from _paths(value[0], before)
    else:
        yield before
