"""Choosing documents by their fields' values, as `where` and `drop` do."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

import numpy as np

from ...errors import UsageError, WrongTypeError
from ...support.arrays import Array
from ..readers.corpus_reader import CorpusReader
from ..readers.metadata_fields import INSIDE, Value, field_of, source_names, text_of
from .options import Where

GLOB = re.compile(r"[*?[]")


class WantedValues:
    """The accepted values of one field. `unmet` holds those that no document has matched yet."""

    def __init__(self, name: str, texts: list[str], sources: Callable[[], Iterable[str]]) -> None:
        """A text that exactly names one of the `sources` means that file, and is not a glob."""
        self.name, self.texts, self.unmet = name, texts, dict.fromkeys(texts)
        self._exact = set(texts)
        self._globs = list(filter(GLOB.search, texts)) if name == "source" else []
        if self._globs:
            names = set(map(text_of, sources()))
            self._globs = [glob for glob in self._globs if glob not in names]

    @property
    def is_all_unmet(self) -> bool:
        return len(self.unmet) == len(self._exact) > 0

    def fits(self, values: tuple[Value, ...]) -> bool:
        """Return whether a document with these values is wanted, and update `unmet`."""
        met = []
        for value in values:
            if (text := text_of(value)) in self._exact:
                met.append(text)
            if value is None and "null" in self._exact:
                met.append("null")
            if self._globs:
                met += [glob for glob in self._globs if fnmatchcase(text, glob)]
        for text in met:
            self.unmet.pop(text, None)
        return bool(met)


class Selection:
    """A filter that passes the documents with an accepted value in each of the given fields."""

    def __init__(self, reader: CorpusReader, where: Where) -> None:
        wanted = conditions_of(where)
        self._numbers = (
            list(map(document_number, wanted.pop("document"))) if "document" in wanted else None
        )
        self._conditions = [_Condition(reader, each) for each in _each_wanted(reader, wanted)]

    def allows(self, documents: Array) -> Array:
        """Return a mask of which of these ascending documents pass the filter."""
        allowed = np.ones(len(documents), bool)
        if self._numbers is not None:
            allowed = np.isin(documents, self._numbers)
        for condition in self._conditions:
            allowed &= condition.allows(documents)
        return allowed


def _documents_with(reader: CorpusReader, wanted: WantedValues) -> Iterator[Array]:
    """Yield, in ascending blocks, all the documents with an accepted value of one field."""
    if wanted.name == "document":
        numbers = np.unique(np.array(list(map(document_number, wanted.texts)), np.int64))
        wanted.unmet = {text: None for text in wanted.texts if int(text) >= reader.documents}
        return iter([numbers[numbers < reader.documents]])
    return _Condition(reader, wanted).field.documents_with(wanted.fits)


def unmet(reader: CorpusReader, where: Where) -> dict[str, list[str]]:
    """Return, for each field, the wanted values that no document has.

    It reads metadata only until each value is found, and none for values that a search has met.
    """
    each = _each_wanted(reader, conditions_of(where))
    for wanted in each:
        for values in () if wanted.name == "document" else field_of(reader, wanted.name).values:
            if wanted.fits(values) and not wanted.unmet:
                break
        blocks = _documents_with(reader, wanted) if wanted.unmet else iter(())
        while wanted.unmet and next(blocks, None) is not None:
            pass
    return {wanted.name: list(wanted.unmet) for wanted in each if wanted.unmet}


class _Condition:
    def __init__(self, reader: CorpusReader, wanted: WantedValues) -> None:
        self.field, self._wanted = field_of(reader, wanted.name), wanted
        self._fits = np.empty(0, bool)  # for each of the field's kinds, whether it is wanted
        if wanted.name == "source" and not self.allows(np.arange(reader.documents)).any():
            _check_not_hidden(reader, wanted.texts[0] if wanted.texts else "")

    def allows(self, documents: Array) -> Array:
        kinds = self.field.kinds_of(documents)
        new = list(map(self._wanted.fits, self.field.values[len(self._fits) :]))
        self._fits = np.append(self._fits, np.array(new, bool))
        return np.asarray(self._fits[kinds])


def conditions_of(where: Where) -> dict[str, list[str]]:
    """Parse a mapping of fields to a value or a list of values, or texts such as `year=1961`."""
    wanted: dict[str, list[str]] = {}
    if isinstance(where, Mapping):
        for name, some in where.items():
            wanted[str(name)] = list(map(text_of, _one_or_many(some)))
        return wanted
    for condition in _one_or_many(where):
        if not isinstance(condition, str):
            raise WrongTypeError("Expected a mapping of fields to values, or texts as FIELD=VALUE.")
        name, sign, value = condition.partition("=")
        if not (name and sign):
            raise UsageError(f"A condition is written as FIELD=VALUE, not as {condition!r}.")
        wanted.setdefault(name.strip(), []).append(text_of(value))
    return wanted


def _each_wanted(reader: CorpusReader, conditions: dict[str, list[str]]) -> list[WantedValues]:
    return [WantedValues(*each, partial(source_names, reader)) for each in conditions.items()]


def _one_or_many(given: Any) -> Iterable[Any]:
    return given if np.iterable(given) and not isinstance(given, str) else [given]


def _check_not_hidden(reader: CorpusReader, value: str) -> None:
    try:
        field_of(reader, INSIDE + "source")
    except UsageError:
        return
    raise hidden_source(value)


def hidden_source(value: str) -> UsageError:
    return UsageError(
        f"No file is named {value!r}; for the metadata's own field, write {INSIDE}source={value}."
    )


def document_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 19):
        raise UsageError(f"A document is named by its number, from 0, not by {text!r}.")
    return int(text)
