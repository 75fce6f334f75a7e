"""Short fields that stand together, word for word and in any order."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..support.arrays import Array, between, totals
from ..support.threads import slices
from .evidence import REASONS, Reason, evidence_of, firsts_by, joined
from .item_set import ItemSet

GAP = 12  # words that may stand before each field, such as its label
TOGETHER = 40  # own letters, if some fields are missing
OF_CORES = 30  # own letters, if only shared text is missing
CELLS = 1 << 22
WIDEST = 400  # words; the fields of a longer item count alone


def field_groups(items: ItemSet, wanted: Array, settled: Array) -> Array:
    """Find where the most telling field of each `wanted` item stands among enough of the others.

    `settled` has the evidence so far, whose places need no second look.
    """
    of_wholes = between(items.first_fields)
    trimmed, left = (
        totals(mask, of_wholes)
        for mask in ((items.cores != items.fields).any(axis=1), np.diff(items.cores)[:, 0] > 0)
    )
    wanted = np.resize(wanted, len(of_wholes))
    has_cores = (trimmed > 0) & (left > 1) & (totals(items.own_letters, items.wholes) >= OF_CORES)
    rows = _groups(items, items.fields, wanted, settled)
    return joined([rows, _groups(items, items.cores, wanted & has_cores, joined([settled, rows]))])


def _groups(items: ItemSet, fields: Array, wanted: Array, settled: Array) -> Array:
    sizes = np.diff(fields)[:, 0]
    is_narrow = totals(sizes, between(items.first_fields)) <= WIDEST * items.sizes.of_a_word
    chosen = np.flatnonzero((wanted & is_narrow)[items.whole_of_field] & (sizes > 0))
    weights = totals(items.shared.surprise * items.sizes.characters, fields[chosen])
    anchors = fields[chosen[firsts_by(items.whole_of_field[chosen], -weights)]]
    anchors = anchors[items.texts.count(anchors) > 0]
    rows = evidence_of(anchors, items.texts.passages(anchors), Reason.FIELDS)
    rows = rows[(rows["length"] > 0) & ~_is_within(items, rows, settled)]
    rows = rows[rows["start"].argsort(kind="stable")]
    groups = np.split(rows, np.flatnonzero(np.diff(rows["start"])) + 1) if len(rows) else []
    letters = totals(items.own_letters, fields)
    return joined(
        some for each in groups for some in _with_the_others(items, fields, each, letters)
    )


def _is_within(items: ItemSet, rows: Array, settled: Array) -> Array:
    """Mask the rows that start inside the last settled passage of their item before them."""
    keys, own = (items.item_at(each["start"]) << 42 | each["position"] for each in (settled, rows))
    order = keys.argsort()
    ends = np.append(0, (keys + settled["length"])[order])
    return np.asarray(own < ends[keys[order].searchsorted(own, "right")])


def _with_the_others(
    items: ItemSet, stretches: Array, rows: Array, letters: Array
) -> Iterator[Array]:
    """Yield those hits of one anchor that have enough fields nearby."""
    item = int(items.item_at(rows["start"][0]))
    fields = range(items.first_fields[item], items.first_fields[item + 1])
    if len(fields) == 1:
        rows["reason"] = REASONS.index(Reason.COPY)
        yield rows
        return
    reach = int(np.diff(stretches[fields]).sum()) + GAP * items.sizes.of_a_word * len(fields)
    # Other items' questions may stand between a shared passage and this item's.
    reach += sum(int(items.shared.is_shared[a:b].sum()) for a, b in stretches[fields].tolist())
    for some in slices(len(rows), CELLS // reach + 1):
        here = rows[some].copy()
        left, right = (items.texts.beside(here["position"], reach, step) for step in (-1, 1))
        around = np.hstack([left[:, ::-1], right])
        places = np.array(
            [
                _nearest(items, stretches[field :: items.fields_in_a_reading], around)
                for field in fields
            ]
        )
        is_found = places[:, 1] > 0
        is_empty = np.diff(stretches[fields]) == 0
        has_enough = (is_found.sum(axis=0) > 1) & (letters[fields] @ is_found >= TOGETHER)
        here["before"] = reach - np.where(is_found, places[:, 0], reach).min(axis=0)
        here["after"] = places[:, 1].max(axis=0) - reach - here["length"]
        yield here[(is_found | is_empty).all(axis=0) | has_enough]


def _nearest(items: ItemSet, readings: Array, around: Array) -> Array:
    """Return the start and the stop of the field's hit nearest the middle of each row, or zeros."""
    best, middle = np.zeros((2, len(around)), np.int64), around.shape[1] // 2
    for start, stop in readings.tolist():
        if start < stop:
            tokens, runs = (
                items.texts.numbers[start:stop],
                sliding_window_view(around, stop - start, 1),
            )
            rows, columns = np.nonzero(runs[:, :, 0] == tokens[0])
            is_hit = (runs[rows, columns] == tokens).all(axis=1)
            order = np.argsort(-abs(columns[is_hit] - middle))  # the last assignment stands
            best[:, rows[is_hit][order]] = columns[is_hit][order] + [[0], [stop - start]]
    return best
