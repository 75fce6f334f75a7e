"""The rule that says which documents a test item has leaked into, for `overlap` and `clean`.

An item has leaked into a document that has a near copy of it or of a long field, or its fields
close together, or a long run of it word for word. The copy must keep what is the item's own: text
that other items share is no evidence, and neither are numbers alone. A passage counts only for the
item that it fits best.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from ..index import CorpusReader
from ..index.queries.numbered_texts import in_each_edition
from ..index.readers.positions import documents_at
from ..support.arrays import Array
from ..text.units import TextOrIds
from .any_match import AnyMatch
from .evidence import REASONS, Reason, firsts_by, is_best_fit, joined, similarity_of
from .field_groups import field_groups
from .item_set import ItemSet, readings_of
from .near_copies import near_copies
from .own_runs import own_runs

NO_DOCUMENTS = np.empty(0, np.int64)
# The least characters of an item that could not be anyone's. One of several fields needs the
# fewest, and one of FEW_WORDS or more comes next.
TOGETHER, WORDY, ALONE, FEW_WORDS = 20, 28, 40, 8
STOCK, STOCK_SIZE = 3, 80  # so many copies of an item of so few characters make a stock phrase
TRIFLES = re.compile(r"[\s.,;:!?'\"‘’“”`_*–—-]")


class Verdict(NamedTuple):
    reason: Reason | None = None
    documents: Array = NO_DOCUMENTS  # those that the item has leaked into, in order
    field: int = 0  # where the strongest evidence begins
    similarity: float | None = None
    closest: tuple[int, int] | None = None  # a position and a length

    @property
    def leaked(self) -> bool:
        return self.reason is not None and self.reason.is_leak

    def joined_with(self, other: "Verdict") -> "Verdict":
        """Join the verdicts on one item from different files."""
        best = min(self, other, key=lambda each: [*REASONS, None].index(each.reason))
        near = max(best, self, other, key=lambda each: each.similarity or 0)
        documents = np.union1d(self.documents, other.documents)
        return Verdict(best.reason, documents, best.field, near.similarity, near.closest)


def verdicts_on(
    reader: CorpusReader,
    items: Sequence[Sequence[TextOrIds]],
    similarity: float,
    min_length: int | None,
    threads: int,
) -> list[Verdict]:
    """Judge the items of one test set, each of which is a list of fields."""
    fields = readings_of([field for item in items for field in item], reader.rules)
    each = [
        _judged(reader, ItemSet(texts, items), items, similarity, min_length, threads)
        for texts in in_each_edition(reader, fields)
    ]
    return [reduce(Verdict.joined_with, some) for some in zip(*each, strict=True)]


def _judged(
    reader: CorpusReader,
    items: ItemSet,
    given: Sequence[Sequence[TextOrIds]],
    similarity: float,
    min_length: int | None,
    threads: int,
) -> list[Verdict]:
    is_short, is_indistinct = _is_short(items), _is_indistinct(items, given)
    near = near_copies(items, similarity, threads)
    groups = field_groups(items, ~is_short & ~is_indistinct, near.evidence)
    rows = joined([near.evidence, groups, own_runs(items, min_length)])
    rows = rows[is_best_fit(rows, items.kind_at(rows["start"]))]
    rows = rows[~is_indistinct[items.item_at(rows["start"])]]

    verdicts = [Verdict()] * items.count
    for item in items.item_at(near.unsearched).tolist():
        verdicts[item] = Verdict(Reason.UNSEARCHABLE)
    for item, verdict in _leaks(reader, items, rows):
        verdicts[item] = verdict
    scores = similarity_of(near.closest)
    best = firsts_by(owners := items.item_at(near.closest["start"]), -scores)
    places = near.closest[["position", "length"]][best].tolist()
    for item, score, place in zip(
        owners[best].tolist(), scores[best].tolist(), places, strict=True
    ):
        verdicts[item] = verdicts[item]._replace(similarity=score, closest=place)

    is_empty, wholes = np.diff(items.wholes)[: items.count, 0] == 0, AnyMatch(reader, 1)
    for item in np.flatnonzero(is_short | is_indistinct).tolist():
        verdict, (first, *others) = verdicts[item], given[item]
        if is_empty[item] or (verdict.similarity and is_indistinct[item] and not is_short[item]):
            verdicts[item] = verdict._replace(reason=Reason.INDISTINCT)
        elif verdict.similarity == 1 and not verdict.leaked:
            documents = NO_DOCUMENTS if others else wholes.documents_that_are(first)
            reason = Reason.COPY if len(documents) else Reason.TOO_SHORT
            verdicts[item] = verdict._replace(reason=reason, documents=np.unique(documents))
    return verdicts


def _is_short(items: ItemSet) -> Array:
    is_several = np.diff(items.first_fields)[: items.count] > 1
    is_wordy = items.of_each_item(items.sizes.words) >= FEW_WORDS
    needed = np.select([is_several, is_wordy], [TOGETHER, WORDY], ALONE)
    return np.asarray(items.of_each_item(items.sizes.characters) < needed)


def _is_indistinct(items: ItemSet, given: Sequence[Sequence[TextOrIds]]) -> Array:
    """Mask the stock phrases, and the items that differ only in what the index leaves out."""
    copies, texts = np.bincount(items.kinds)[items.kinds], defaultdict(set)
    for item in np.flatnonzero(copies > 1).tolist():
        text = "".join(field for field in given[item] if isinstance(field, str))
        texts[items.kinds[item]].add(TRIFLES.sub("", items.texts.rules.apply(text)))
    is_stock = (copies >= STOCK) & (items.of_each_item(items.sizes.characters) < STOCK_SIZE)
    is_merged = np.isin(items.kinds, [kind for kind in texts if len(texts[kind]) > 1])
    return np.asarray(is_stock | is_merged)


def _leaks(reader: CorpusReader, items: ItemSet, rows: Array) -> list[tuple[int, Verdict]]:
    """Sum up the evidence against each item that has any."""
    rows = rows[rows["position"].argsort(kind="stable")]
    documents, owners = documents_at(reader, rows["position"])[0], items.item_at(rows["start"])
    strongest = firsts_by(owners, rows["reason"], -rows["length"])
    pairs = firsts_by(owners * reader.documents + documents)
    each = np.split(documents[pairs], owners[pairs].searchsorted(owners[strongest])[1:])
    fields = items.fields[:, 1].searchsorted(rows["start"][strongest], "right")
    fields -= items.first_fields[items.whole_of_field[fields]]
    best = rows[["reason", "position", "length", "before", "after"]][strongest].tolist()
    return [
        (item, Verdict(REASONS[reason], some, field, None, (at - before, before + length + after)))
        for item, some, field, (reason, at, length, before, after) in zip(
            owners[strongest].tolist(), each, fields.tolist(), best, strict=False
        )
    ]
