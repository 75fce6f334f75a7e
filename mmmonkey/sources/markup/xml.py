"""Reading XML as records: a whole file, each TEI text, or the elements that have given fields."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from html.entities import name2codepoint
from itertools import chain, takewhile
from typing import Any

from ...errors import InputError
from ...messages import option
from ...support.failures import first_line
from ..field_paths import USUAL_FIELD, listed
from ..options import TextOptions, fields_given
from ..record_reader import RecordRow, check_length
from ..source_file import Source, UnfitError, text_blocks
from .parsers import AS_IT_IS, parser_for
from .xml_layout import Layout

TEI = "TEI", "TEI.2"
# For each field of a TEI header, the ancestors to look under, best first. The first match counts.
HEADER = {
    "title": ["titleStmt", "teiHeader"],
    "author": ["titleStmt", "sourceDesc"],
    "date": ["creation", "sourceDesc", "publicationStmt"],
}
MOST_REPEATS = 100  # of an element in one record's metadata
# These replace any DTD that a file names, which is never fetched.
USUAL_ENTITIES = "".join(
    f'<!ENTITY {name} "&#{point};">' for name, point in name2codepoint.items() if point > 127
)

Path = tuple[str, ...]


def xml_rows(blocks: Iterable[bytes], source: Source, options: TextOptions) -> Iterator[RecordRow]:
    """Yield the records of an XML file. Record numbers serve as line numbers."""
    etree, fields = parser_for("xml", source), fields_given(options)
    walk = _Records(source, fields) if fields else _Texts(source)
    is_declared = (options["encoding"], options["errors"]) == ("utf-8", "strict")
    if not is_declared:
        texts = text_blocks(blocks, source, options["encoding"], options["errors"])
        blocks = map(str.encode, texts)
    parser = _parser(etree, walk, None if is_declared else "utf-8")
    rest = filter(None, blocks)
    try:
        for block in chain([next(rest, b"").lstrip()], rest):
            parser.feed(block)
            yield from walk.taken()
        parser.close()
        if parser.feed_error_log.filter_from_errors():  # lxml skips some errors, losing text
            raise ValueError(parser.feed_error_log.filter_from_errors()[0].message)
    except (etree.XMLSyntaxError, ValueError) as error:
        raise InputError(f"{source} is not XML ({first_line(error)}); " + AS_IT_IS) from None
    yield from walk.taken()
    if isinstance(walk, _Records):
        walk.check_all_found()


def _parser(etree: Any, walk: "_Walk", encoding: str | None) -> Any:
    class Entities(etree.Resolver):  # type: ignore[misc]
        def resolve(self, url: str, name: str, context: object) -> object:
            return self.resolve_string(USUAL_ENTITIES, context)

    safe = {"resolve_entities": "internal", "no_network": True}
    parser = etree.XMLParser(target=walk, encoding=encoding, load_dtd=True, huge_tree=True, **safe)
    parser.resolvers.add(Entities())
    return parser


class _Walk:
    """A receiver of the parser's events, which extracts the text of chosen elements."""

    def __init__(self, source: Source) -> None:
        self._source, self._count = source, 0
        self._rows: list[RecordRow] = []
        self._names: list[str] = []  # of the open elements, up to any that is being laid out
        self._layout: Layout | None = None
        self._take: Callable[[str], object]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name = tag.rpartition("}")[2]
        if self._layout:
            self._layout.start(name, attributes)
        else:
            self._names.append(name)
            self._opened({key.rpartition("}")[2]: value for key, value in attributes.items()})

    def end(self, tag: str) -> None:
        if self._layout and self._layout.depth:
            self._layout.end()
            return
        if self._layout:
            self._take(self._layout.text())
            self._layout = None
        self._closed()
        self._names.pop()

    def data(self, text: str) -> None:
        if self._layout:
            self._layout.data(text)

    def close(self) -> None:
        return

    def taken(self) -> list[RecordRow]:
        check_length(self._layout.size if self._layout else 0, self._source, self._count + 1)
        rows, self._rows = self._rows, []
        return rows

    def _lay_out(self, take: Callable[[str], object]) -> None:
        """Collect the text of the element that has just opened, and pass it to `take`."""
        is_tei = self._names[0] in (*TEI, "teiCorpus")
        self._layout, self._take = Layout(collapses=is_tei), take

    def _add(self, record: dict[str, Any], fields: tuple[str, ...]) -> None:
        self._count += 1
        self._rows.append((self._count, record, fields, b"", None))

    def _opened(self, attributes: dict[str, str]) -> None:
        raise NotImplementedError

    def _closed(self) -> None:
        return


class _Texts(_Walk):
    """A walk that makes a record of each TEI `text` and its header, or of any other whole file."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._said: dict[tuple[str, str], str] = {}  # keyed by an element's name and its ancestor

    def _opened(self, attributes: dict[str, str]) -> None:
        *above, name = self._names
        if name in TEI:
            self._said = {}
        elif (name == "text" and above and above[-1] in TEI) or not (above or name == "teiCorpus"):
            self._lay_out(self._add_text)
        elif under := next((each for each in HEADER.get(name, ()) if each in above), None):
            self._lay_out(partial(self._note, (name, under), attributes.get("when")))

    def _note(self, place: tuple[str, str], when: str | None, text: str) -> None:
        self._said[place] = self._said.get(place) or when or text

    def _add_text(self, text: str) -> None:
        record: dict[str, Any] = {}
        for name, places in HEADER.items():
            if said := next(filter(None, (self._said.get((name, p)) for p in places)), None):
                record[name] = " ".join(said.split())
        self._add(record | {USUAL_FIELD: text}, (USUAL_FIELD,))


class _Element:
    def __init__(self, attributes: dict[str, str]) -> None:
        self.members: dict[str, Any] = attributes  # also child elements that are not text
        self.fields: dict[str, list[str]] = {}
        self.texts: list[str] = []  # its own text, used only if it has no child elements
        self.is_leaf, self.is_metadata = True, True


class _Records(_Walk):
    """A walk that makes a record of the deepest element that all the field paths go through."""

    def __init__(self, source: Source, fields: tuple[str, ...]) -> None:
        super().__init__(source)
        paths = [tuple(field.split(".")) for field in fields]
        steps = zip(*(path[:-1] for path in paths), strict=False)
        self._common = tuple(same[0] for same in takewhile(lambda s: len(set(s)) == 1, steps))
        self._keys = {path: ".".join(path[len(self._common) :]) for path in paths}
        self._unmet = dict(zip(paths, fields, strict=True))
        self._elements: list[_Element] = []
        self._known: dict[str, None] = {}  # some paths that lead to text, for a message

    def data(self, text: str) -> None:
        super().data(text)
        if not self._layout and self._elements and self._elements[-1].is_leaf:
            self._elements[-1].texts.append(text)

    def check_all_found(self) -> None:
        for field in self._unmet.values():
            advice = f"choose with {option('field')} from: {listed(self._known)}"
            if self._count:
                raise InputError(f"{self._source} has no field {field!r}; " + advice + ".")
            raise UnfitError(self._source, f"has no field {field!r}", advice)

    def _opened(self, attributes: dict[str, str]) -> None:
        if self._elements:
            self._elements[-1].is_leaf = False
        self._elements.append(element := _Element(attributes))
        for path in self._keys:
            if self._is_at(path):
                element.is_metadata = False
                self._lay_out(self._texts_of(path, len(path)).append)
            elif path[-1] in attributes and self._is_at(path[:-1]):
                self._texts_of(path, len(path) - 1).append(attributes.pop(path[-1]))

    def _texts_of(self, path: Path, steps: int) -> list[str]:
        """Return the record's list of texts for a path whose first `steps` reach this element."""
        self._unmet.pop(path, None)
        depth = max(len(self._elements) - 1 - (steps - len(self._common)), 0)
        if not depth and len(self._keys) == 1:  # as in a list of texts, each is a record
            depth = len(self._elements) - 1
        return self._elements[depth].fields.setdefault(self._keys[path], [])

    def _closed(self) -> None:
        element, name = self._elements.pop(), self._names[-1]
        if element.fields:
            keys, record = tuple(self._keys.values()), self._inherited() | element.members
            for key in keys:
                texts = element.fields.get(key, [None])
                record[key] = texts if len(texts) > 1 else texts[0]
            self._add(record, keys)
            for outer in self._elements:
                outer.is_metadata = False
        elif element.is_metadata and self._elements:
            self._note(name, element)

    def _note(self, name: str, element: _Element) -> None:
        text, members = "".join(element.texts).strip() * element.is_leaf, self._elements[-1].members
        if len(self._known) < MOST_REPEATS:
            steps = [".".join(self._names[-2:])] * bool(text)
            self._known |= dict.fromkeys(steps + [f"{name}.{key}" for key in element.members])
        value = element.members | ({USUAL_FIELD: text} if text else {}) if element.members else text
        if name not in members:
            members[name] = value
        elif not isinstance(members[name], list):
            members[name] = [members[name], value]
        elif len(members[name]) < MOST_REPEATS:
            members[name].append(value)

    def _inherited(self) -> dict[str, Any]:
        """Return the string values seen so far in the elements on the path to a record."""
        outers = self._elements[len(self._elements) - max(len(self._common) - 1, 0) :]
        members = (member for outer in outers for member in outer.members.items())
        return {name: value for name, value in members if isinstance(value, str)}

    def _is_at(self, path: Path) -> bool:
        return not path or (
            path[-1] == self._names[-1] and tuple(self._names[-len(path) :]) == path
        )
