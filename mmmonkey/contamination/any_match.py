"""The published rule for leaks, by which any match of 13 words is one."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..index import CorpusReader
from ..index.queries.matching_statistics import Passage, maximal_matches
from ..support.arrays import Array
from ..support.threads import slices
from ..text.batch import Item
from ..text.rules import Rules
from ..text.units import TextOrIds

SHORT = 8  # tokens; a shorter field is too likely to occur by chance
RUNS_AT_ONCE = 1 << 12


class Holders(NamedTuple):
    """The documents that contain one field of an item."""

    is_short: bool  # the field has fewer than SHORT tokens
    documents: Iterator[Array]  # in ascending blocks, which may overlap


class AnyMatch:
    """Finds the documents that leak a field of a test item.

    A document leaks a field if it contains any run of `length` of its tokens, or all of a field
    shorter than that. A field under SHORT tokens must be the entire document. With `each_once`, a
    common run yields its documents only the first time that it is asked for.
    """

    def __init__(self, reader: CorpusReader, length: int, *, each_once: bool = False) -> None:
        self._reader, self._length = reader, length
        self._asked: set[Hashable] | None = set() if each_once else None
        self._wholes: dict[Hashable, Array] = {}

    def of_each_field(self, item: TextOrIds) -> Iterator[Holders]:
        for field in fields_of(item, self._reader.rules):
            passage = Passage(self._reader, field)
            if not passage.tokens:
                yield Holders(False, iter(()))
            elif passage.tokens < SHORT:
                yield Holders(True, self._being(passage, field))
            else:
                yield Holders(False, self._holding(passage))

    def has_leaked(self, item: TextOrIds) -> bool:
        return any(len(some) for each in self.of_each_field(item) for some in each.documents)

    def documents_that_are(self, field: TextOrIds) -> Array:
        return _joined(self._being(Passage(self._reader, field), field))

    def documents_of(self, item: TextOrIds) -> Array:
        """Return the sorted, distinct documents that leak any field of the item."""
        blocks = (block for holders in self.of_each_field(item) for block in holders.documents)
        return np.unique(_joined(blocks))

    def _holding(self, passage: Passage) -> Iterator[Array]:
        """Yield the documents of every run in each match, since some hold only part of it."""
        least = min(self._length, passage.tokens)
        starts, ends, _ = maximal_matches(passage, least)
        for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
            for some in slices(end - least + 1 - start, RUNS_AT_ONCE):
                runs = range(start + some.start, start + some.stop)
                yield from passage.runs(runs, least, self._asked).documents()

    def _being(self, passage: Passage, field: TextOrIds) -> Iterator[Array]:
        if not len(maximal_matches(passage, passage.tokens)[0]):
            return
        key = field if isinstance(field, (str, bytes)) else tuple(field)
        if key not in self._wholes:  # short answers such as "Yes" recur
            self._wholes[key] = _joined(passage.runs(range(1), passage.tokens).whole_documents())
        yield self._wholes[key]


def fields_of(item: TextOrIds, rules: Rules) -> list[TextOrIds]:
    """Return an item's fields. For a tokenizer, strip trailing blanks, which would hide a copy."""
    fields: Sequence[TextOrIds] = item.fields if isinstance(item, Item) else [item]
    if rules.traits.is_subword:
        fields = [field.rstrip() if isinstance(field, str) else field for field in fields]
    return list(map(rules.as_document, fields))


def _joined(blocks: Iterable[Array]) -> Array:
    return np.concatenate([np.empty(0, np.int64), *blocks])
