"""Near copies of whole items, and of their long fields."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..index.queries.numbered_texts import LONGEST
from ..support.arrays import Array, spread, totals
from ..support.threads import in_parallel
from .evidence import REASONS, Reason, evidence_of, firsts_by, is_best_fit, joined
from .item_set import ItemSet

EDITABLE = 50  # characters; an edited copy of a shorter item could be anyone's
OF_A_QUESTION, OF_A_FIELD = 30, 80  # own letters that a copy of one field must keep
MAIN_SHARE, AS_A_WHOLE = 2 / 3, -1  # a field with so much of its item needs no such letters
OWN_SHARE = 2 / 3  # of its surprise, that a copy must keep
LETTER_SHARE = 1 / 3  # and of its own letters, so that a table of numbers is not enough
KNOWN_SHARE = 1 / 4  # of a passage's new phrases; if other items have more, it is a variant
WORDY = 10  # own letters; with fewer, other numbers make another item
TASK, WINDOW, CELLS = 1 << 13, 1 << 11, 1 << 22  # tokens


class NearCopies(NamedTuple):
    evidence: Array
    closest: Array  # rows like those of evidence, among which is each item's closest passage
    unsearched: Array  # the starts of the stretches whose bound was too wide


def near_copies(items: ItemSet, similarity: float, threads: int) -> NearCopies:
    lengths = np.diff(items.wholes)[:, 0]
    wholes = items.wholes[(lengths > 0) & (lengths <= LONGEST)]
    is_editable = totals(items.sizes.characters, wholes) >= EDITABLE
    parts, needed = _parts(items)
    stretches = np.concatenate([wholes[is_editable], parts, _main_fields(items)])
    needed = np.pad(needed, (is_editable.sum(), 0))
    needed = np.append(needed, np.full(len(stretches) - len(needed), AS_A_WHOLE))
    short = wholes[~is_editable]

    def search(some: Array, closest: bool) -> tuple[Array, Array]:
        bounds = (np.diff(some)[:, 0] * (1 - similarity) + 1e-9).astype(np.int64)
        passages = items.texts.passages(some, bounds, closest=closest)
        return evidence_of(some, passages, Reason.NEAR_COPY), passages[:, 0]

    def candidates(task: slice) -> tuple[Array, Array, Array]:
        rows, which = search(stretches[task], False)
        least, fits = needed[task][which], _fits(items, rows)
        return rows[fits], least[fits], _closest(rows[least == 0])

    found = list(in_parallel(candidates, _tasks(stretches, TASK), threads))
    closest = in_parallel(lambda task: search(short[task], True)[0], _tasks(short, TASK), threads)
    rows = joined(each[0] for each in found)
    least = np.concatenate([needed[:0], *(each[1] for each in found)])
    fits = _fits(items, rows) & (rows["length"] > 0)
    return NearCopies(
        _copies(items, rows[fits], least[fits]),
        joined([_closest(joined(closest)), *(each[2] for each in found)]),
        rows["start"][rows["length"] == 0],
    )


def _parts(items: ItemSet) -> tuple[Array, Array]:
    """Return the fields that count alone, without any shared text at their ends.

    Return also the own letters that a copy of each must keep. An item's first field and its longest
    need fewer, since one of them is the question.
    """
    fields, whole = items.fields, items.whole_of_field
    letters = totals(items.own_letters, fields)
    most = np.zeros(len(items.wholes), np.int64)
    np.maximum.at(most, whole, letters)
    is_question = (fields[:, 0] == items.wholes[whole, 0]) | (letters == most[whole])
    needed = np.where(is_question, OF_A_QUESTION, OF_A_FIELD)
    is_long = letters * 3 >= needed * 4
    starts, stops = items.cores[is_long].T
    pieces = np.where(stops - starts > LONGEST, (stops - starts) // WINDOW, 1)
    numbers = spread(0 * pieces, pieces)[:, None] + [0, 1]
    starts, stops, whole, needed, pieces = (
        each.repeat(pieces) for each in (starts, stops, whole[is_long], needed[is_long], pieces)
    )
    parts = starts[:, None] + (stops - starts)[:, None] * numbers // pieces[:, None]
    is_new = (parts != items.wholes[whole]).any(axis=1) & items.are_new(parts)
    return parts[is_new], needed[is_new]


def _main_fields(items: ItemSet) -> Array:
    """Return the fields that stand for their items, so that adding an answer hides no leak."""
    fields, wholes = items.fields, items.wholes[items.whole_of_field]
    own, whole = (totals(items.sizes.characters, each) for each in (fields, wholes))
    is_main = (own >= MAIN_SHARE * whole) & (own >= EDITABLE) & (own < whole)
    is_main &= (np.diff(fields)[:, 0] <= LONGEST) & (items.cores != fields).any(axis=1)
    is_main[own > 0] &= items.are_unique(fields[own > 0])
    return np.asarray(fields[is_main])


def _fits(items: ItemSet, rows: Array) -> Array:
    return np.asarray(is_best_fit(rows, items.kind_at(rows["start"])) | (rows["length"] == 0))


def _copies(items: ItemSet, rows: Array, needed: Array) -> Array:
    """Return the passages that keep what is their item's own, and are no variant of it."""
    rows["reason"][rows["edits"] == 0] = REASONS.index(Reason.COPY)
    rows["reason"][needed != 0] = REASONS.index(Reason.PART)
    # A long word says more than a short one, but not in proportion.
    weights = items.shared.surprise * np.sqrt(items.sizes.characters)
    stretches, is_copy = np.column_stack([rows["start"], rows["stop"]]), rows["edits"] == 0
    for task in _tasks(stretches, CELLS):
        (starts, stops), lengths = stretches[task].T, rows["length"][task]
        pairs = items.texts.align(stretches[task], rows["position"][task], lengths)
        tokens, firsts = spread(starts, stops - starts), (stops - starts).cumsum() - stops + starts
        weight, kept, all_letters, letters = (
            np.add.reduceat(amounts[tokens] * mask, firsts)
            for amounts in (weights, items.own_letters)
            for mask in (True, pairs.kept)
        )
        is_trifle = ~pairs.copied & (items.sizes.letters_of_number[pairs.numbers] == 0)
        numbers = np.where(is_trifle & (letters >= WORDY).repeat(lengths), 0, pairs.numbers)
        new, known = items.shared.new_phrases(numbers, lengths, items.kind_at(starts))
        is_kept = (kept > OWN_SHARE * weight) & (letters >= LETTER_SHARE * all_letters)
        is_copy[task] |= is_kept & (known <= KNOWN_SHARE * new)
        is_copy[task] &= letters >= needed[task]
    return np.asarray(rows[is_copy])


def _closest(rows: Array) -> Array:
    rows = rows[rows["length"] > 0]
    return np.asarray(rows[firsts_by(rows["start"], rows["edits"])])


def _tasks(stretches: Array, tokens: int) -> Iterator[slice]:
    sizes = np.diff(stretches)[:, 0]
    cuts = np.flatnonzero(np.diff((sizes.cumsum() - sizes) // tokens, prepend=-1, append=-1))
    return map(slice, cuts[:-1], cuts[1:])
