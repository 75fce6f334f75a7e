"""The items of one test set, as tokens, and how much each token says about its item."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..index.queries.numbered_texts import NumberedTexts
from ..support.arrays import Array, between, bounds_of, totals
from ..text.rules import Rules
from ..text.units import TextOrIds
from .shared_text import SharedText
from .token_sizes import token_sizes


def readings_of(fields: list[TextOrIds], rules: Rules) -> list[TextOrIds]:
    """A tokenizer gives a word other ids after a space, so there each field is read both ways."""
    if not rules.traits.is_subword:
        return fields
    return [
        lead + field.lstrip() if isinstance(field, str) and field else field
        for lead in ("", " ")
        for field in fields
    ]


class ItemSet:
    """Some items, whose fields lie end to end in `texts`, once for each of their `readings_of`.

    `wholes` and `fields` are stretches of those tokens. Items with the same tokens are of one
    *kind*, and share nothing with each other.
    """

    def __init__(self, texts: NumberedTexts, items: Sequence[Sequence[TextOrIds]]) -> None:
        self.texts, self.count = texts, len(items)
        counts = np.diff(bounds_of(items))
        self.fields_in_a_reading = int(counts.sum())
        counts = np.tile(counts, (len(texts.bounds) - 1) // self.fields_in_a_reading)
        self.first_fields = np.append(0, counts.cumsum())
        self.fields, self.wholes = between(texts.bounds), between(texts.bounds[self.first_fields])
        self.whole_of_field = np.arange(len(self.wholes)).repeat(counts)
        self.sizes = token_sizes(texts)

        kinds: dict[bytes, int] = {}
        each = (texts.numbers[a:b].tobytes() for a, b in self.wholes[: self.count].tolist())
        self.kinds = np.array([kinds.setdefault(tokens, len(kinds)) for tokens in each])
        kind_of_token = np.resize(self.kinds, len(self.wholes)).repeat(np.diff(self.wholes)[:, 0])
        self.shared = SharedText(texts.numbers, texts.bounds, kind_of_token, self.sizes.of_a_word)
        self.own_letters = np.where(self.shared.is_shared, 0, self.sizes.letters)

    @cached_property
    def cores(self) -> Array:
        """The fields without any shared text at their ends, which may leave nothing."""
        own = np.flatnonzero(~self.shared.is_shared)
        firsts, stops = own.searchsorted(self.fields).T
        cores, has_one = self.fields[:, [0, 0]], firsts < stops
        cores[has_one] = np.column_stack([own[firsts[has_one]], own[stops[has_one] - 1] + 1])
        return cores

    def item_at(self, starts: Array) -> Array:
        return np.asarray(self.wholes[:, 1].searchsorted(starts, "right") % self.count)

    def kind_at(self, starts: Array) -> Array:
        return np.asarray(self.kinds[self.item_at(starts)])

    def of_each_item(self, amounts: Array) -> Array:
        return totals(amounts, self.wholes[: self.count])

    def are_new(self, stretches: Array) -> Array:
        """Mask out the repeats within an item, which would make a search quadratic."""
        starts, stops = stretches.T
        keys = self.shared.runs.of_stretches(starts, stops) + self.item_at(starts).view(np.uint64)
        is_new = np.zeros(len(keys), bool)
        is_new[np.unique(keys, return_index=True)[1]] = True
        return is_new

    def are_unique(self, stretches: Array) -> Array:
        """Mask the stretches that are the same as none of another kind of item."""
        starts, stops = stretches.T
        _, which = np.unique(self.shared.runs.of_stretches(starts, stops), return_inverse=True)
        pairs = np.unique(which * self.count + self.kind_at(starts))
        return np.asarray(np.bincount(pairs // self.count)[which] == 1)
