"""The passages of a corpus that count against test items."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any

import numpy as np

from ..support.arrays import Array, spread
from ..verbs.cells import some


class Reason(StrEnum):
    """Why an item has leaked, or else why it cannot be judged."""

    COPY = "copy"
    NEAR_COPY = "near copy"
    FIELDS = "fields"
    PART = "part"
    MATCH = "match"  # under `any_match`
    TOO_SHORT = "too short"
    INDISTINCT = "indistinct"
    UNSEARCHABLE = "unsearchable"

    @property
    def is_leak(self) -> bool:
        return self not in DOUBTS


# Why an item cannot be judged, and what to do about it.
DOUBTS = {
    Reason.TOO_SHORT: "anyone could have written so short a text; add a field, such as the answer",
    Reason.INDISTINCT: "in this index, different items look alike; add a field, or build it with"
    " punctuation",
    Reason.UNSEARCHABLE: "too much of the corpus comes near to search it all; raise the similarity",
}


def remarks_on_doubts(counts: Mapping[Any, int]) -> list[str]:
    return [
        f"{some(counts[reason], 'item')} cannot be judged ({reason}): {advice}."
        for reason, advice in DOUBTS.items()
        if counts.get(reason)
    ]


# A row says that the stretch of an `ItemSet` from `start` to `stop` is `edits` from a passage.
# Further fields of its item may stand in so many tokens `before` and `after` that passage.
COLUMNS = "start", "stop", "position", "length", "edits", "reason", "before", "after"
EVIDENCE = np.dtype([(name, np.int64) for name in COLUMNS])
REASONS = list(Reason)
EDIT_COST = 2  # tokens, in the fit of a passage


def evidence_of(stretches: Array, passages: Array, reason: Reason) -> Array:
    """Make rows from the passages that `NumberedTexts` found for some stretches."""
    reasons = np.full(len(passages), REASONS.index(reason))
    margins = np.zeros((len(passages), 2), np.int64)
    table = np.column_stack([stretches[passages[:, 0]], passages[:, 1:], reasons, margins])
    return np.ascontiguousarray(table, np.int64).view(EVIDENCE)[:, 0]


def joined(each: Iterable[Array]) -> Array:
    return np.concatenate([np.empty(0, EVIDENCE), *each])


def similarity_of(rows: Array) -> Array:
    return np.asarray(1 - rows["edits"] / (rows["stop"] - rows["start"]))


def firsts_by(groups: Array, *keys: Array) -> Array:
    """Return the index of each group's first row in the order of the keys. Groups come sorted."""
    order = np.lexsort((*keys[::-1], groups))
    return np.asarray(order[np.diff(groups[order], prepend=-1) > 0])


def is_best_fit(rows: Array, items: Array) -> Array:
    """Mask out each row whose middle lies in a passage that fits another item better."""
    starts, lengths = rows["position"], rows["length"]
    fits = (rows["stop"] - rows["start"] - EDIT_COST * rows["edits"]).clip(0)
    # Each row claims the middles that it covers, and the best claim to each middle stands.
    middles, own = np.unique(starts + lengths // 2, return_inverse=True)
    firsts = middles.searchsorted(starts)
    counts = middles.searchsorted(starts + lengths) - firsts
    best = np.zeros(len(middles), np.int64)
    np.maximum.at(best, spread(firsts, counts), (fits << 32 | items).repeat(counts))
    return np.asarray((best[own] >> 32 == fits) | (best[own] & 0xFFFFFFFF == items))
