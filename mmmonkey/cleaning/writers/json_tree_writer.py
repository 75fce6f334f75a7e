"""Writing JSON as one array of records, or with the records nested as in their source file."""

from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from ...sources.record_shapes import Header
from ..block import Block
from .json_lines_writer import as_json
from .record_writer import RecordWriter, Style, as_records

Steps = tuple[str | int, ...]
Around = tuple[bytes, bytes]  # an element's members, before and after the list inside it


class TreeRecord(NamedTuple):
    steps: Steps  # the path to the list or the object that holds the record
    key: str | None  # its key, if an object holds it
    value: bytes  # empty if the entry only says that a list is there
    outers: dict[int, Around]  # keyed by depth in `steps`


class Level(NamedTuple):
    step: str | int
    closing: bytes


class TreeWriter(RecordWriter):
    @classmethod
    def render(cls, block: Block, style: Style) -> list[TreeRecord]:
        return list(map(_item, block.values(), block.notes()))

    def __init__(self, file: BinaryIO, header: Header, style: Style) -> None:
        super().__init__(file, header, style)
        self._levels: list[Level] = []  # the lists and objects that are open
        self._is_first = True  # whether the innermost of them is still empty

    def add(self, rendered: list[TreeRecord]) -> None:
        super().add(b"".join(text for item in rendered for text in self._texts(item)))

    def finish(self) -> None:
        is_empty = self._is_first and not self._levels  # the file's only record was removed
        super().add(b"".join([b"[]" * is_empty, *self._closed_to(0), b"\n"]))
        super().finish()

    def _texts(self, item: TreeRecord) -> Iterator[bytes]:
        steps, shared = item.steps, 0
        while (
            shared < min(len(steps), len(self._levels))
            and self._levels[shared].step == steps[shared]
        ):
            shared += 1
        yield from self._closed_to(shared)
        for depth in range(shared, len(steps)):
            step, inner = steps[depth], (*steps, 0 if item.key is None else item.key)[depth + 1]
            before, after = item.outers.get(depth, (b"", b""))
            opening, closing = (
                (b"[", b"]") if isinstance(inner, int) else (b"{" + before, after + b"}")
            )
            yield self._start(step if isinstance(step, str) else None) + opening
            self._levels.append(Level(step, closing))
            self._is_first = True
        if item.value:
            yield self._start(item.key) + item.value

    def _start(self, key: str | None) -> bytes:
        between = b"" if self._is_first else b"," if self._levels else b"\n"
        self._is_first = False
        return between + (as_json(key) + b":" if key is not None else b"\n" * bool(self._levels))

    def _closed_to(self, depth: int) -> Iterator[bytes]:
        while len(self._levels) > depth:
            self._is_first = False
            yield self._levels.pop().closing


class ArrayWriter(TreeWriter):
    @classmethod
    def render(cls, block: Block, style: Style) -> list[TreeRecord]:
        return [TreeRecord((0,), None, as_json(record), {}) for record in as_records(block, style)]

    def __init__(self, file: BinaryIO, header: Header, style: Style) -> None:
        super().__init__(file, header, style)
        self.add([TreeRecord((0,), None, b"", {})])


def _item(record: dict[str, Any] | None, note: dict[str, Any]) -> TreeRecord:
    if "at" in note:
        *steps, key = note["at"]
        return TreeRecord(tuple(steps), key, as_json(note["value"]), {})
    steps = note["in"]
    # The first step numbers the values at the top of the file, and any later number an element.
    elements = [depth for depth, step in enumerate(steps) if depth and isinstance(step, int)]
    outers = {
        depth: _around(members, steps[depth + 1], record)
        for depth, members in zip(elements, note.get("outer", ()), strict=True)
    }
    if record is None:
        return TreeRecord(
            tuple(steps), None, as_json(note["value"]) if "value" in note else b"", outers
        )
    own: Any = {key: record[key] for key in note["keys"]} if "keys" in note else record
    key = own.pop(note["key"]) if "key" in note else None
    if note.get("bare"):
        [own] = own.values()
    return TreeRecord(tuple(steps), key, as_json(own), outers)


def _around(members: list[Any], way: str, record: Any) -> Around:
    """Encode the members before and after `way`. A bare name's value is in the record."""

    def text(member: Any) -> bytes:
        name, value = member if isinstance(member, list) else (member, record[member])
        return as_json(name) + b":" + as_json(value)

    split = members.index(way)
    before, after = map(text, members[:split]), map(text, members[split + 1 :])
    return b"".join(each + b"," for each in before), b"".join(b"," + each for each in after)
