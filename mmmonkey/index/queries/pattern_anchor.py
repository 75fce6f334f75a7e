"""Choosing a pattern's anchor: its rarest run of steps with few enough forms to look up."""

from array import array
from collections.abc import Iterator
from typing import NamedTuple

from ...support.arrays import Symbols
from ...text.pattern_parser import Gap
from ..readers.file_reader import FileReader
from ..readers.query_forms import count_of
from .pattern_steps import Branches, OneOf, Step, reach_of

FEW_FORMS = 512  # a run of steps is extended while it has at most this many forms
# Costs are measured in the tokens that a scan covers in the same time.
FORM_COST, START_COST, TOKEN_COST = 4000, 16, 2
COMPACT_START_COST = 300  # finding a start's position and reading its tokens each take a walk


class Anchor(NamedTuple):
    forms: list[Symbols]  # those that occur
    before: Gap  # how many of the pattern's tokens may come before it
    is_whole: bool  # whether each of its occurrences is a hit
    cost: int


def rarest_part(member: FileReader, steps: list[Step]) -> Anchor | None:
    """Return the cheapest anchor, or None if scanning the whole file would be faster."""
    anchors = (anchor for anchor in _anchors(member, steps) if anchor.cost <= member.tokens)
    return min(anchors, key=lambda anchor: anchor.cost, default=None)


def _anchors(member: FileReader, steps: list[Step]) -> Iterator[Anchor]:
    width, first = reach_of(steps).most, 0
    start_cost = COMPACT_START_COST if member.file.is_compact else START_COST
    while first < len(steps):
        stop, forms = _run_from(member, steps, first)
        if all(forms):
            counts = [count_of(member, form) for form in forms]
            forms = [form for form, count in zip(forms, counts, strict=True) if count]
            before = reach_of(steps[:first])
            is_whole = stop - first == len(steps) and len(set(map(len, forms))) <= 1
            starts = 0 if is_whole else sum(counts) * (before.most - before.least + 1)
            cost = FORM_COST * len(forms) + starts * (start_cost + TOKEN_COST * width)
            yield Anchor(forms, before, is_whole, cost)
        first = max(stop, first + 1)


def _run_from(member: FileReader, steps: list[Step], first: int) -> tuple[int, list[Symbols]]:
    """Return where the run of steps from `first` stops, and the run's forms."""
    forms, most = [array("I")], max(member.tokens // max(FORM_COST, 1), FEW_FORMS)
    for number in range(first, len(steps)):
        endings = _forms([steps[number]], most // max(len(forms), 1))
        if endings is None:
            return number, forms
        forms, most = [form + ending for form in forms for ending in endings], FEW_FORMS
        if len(endings) > 1 and number + 1 < len(steps):
            forms = [form for form in forms if count_of(member, form)]
    return len(steps), forms


def _forms(steps: list[Step], most: int) -> list[Symbols] | None:
    """Return every token sequence that fits the steps, or None for a gap or over `most` forms."""
    forms = [array("I")]
    for step in steps:
        endings: list[Symbols] = []
        if isinstance(step, OneOf) and len(step.symbols) <= most:
            endings = [array("I", [symbol]) for symbol in step.symbols]
        elif isinstance(step, Branches):
            for option in step.options:
                if (more := _forms(option, most - len(endings))) is None:
                    return None
                endings += more
            endings = list({ending.tobytes(): ending for ending in endings}.values())
        else:
            return None
        if len(forms) * len(endings) > most:
            return None
        forms = [form + ending for form in forms for ending in endings]
    return forms
