"""Compiling a parsed pattern into steps over one file's symbols."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

from ...errors import UsageError
from ...support.arrays import Array
from ...text.cases import in_any_case
from ...text.pattern_parser import ONE_TOKEN, Either, Gap, PatternPiece
from ...text.units.integers import parse_ids
from ..readers.file_reader import FileReader
from ..readers.query_forms import forms_of_spelling, text_search


class OneOf(NamedTuple):
    symbols: Sequence[int] | Array  # empty for a token that the file lacks


class Branches(NamedTuple):
    options: "list[list[Step]]"


Step: TypeAlias = OneOf | Gap | Branches


def steps_of(
    member: FileReader, pieces: list[PatternPiece], any_case: bool, is_context: bool
) -> list[Step]:
    if any_case and not member.rules.traits.takes_text:
        raise UsageError("Ids have no case.")
    is_lowered = member.rules.lowercase and member.rules.traits.is_subword
    return _steps(member, pieces, any_case and not is_lowered, True, not is_context)


def reach_of(steps: Sequence[Step]) -> Gap:
    """Return the fewest and the most tokens that the steps can match."""
    least = most = 0
    for step in steps:
        if isinstance(step, Branches):
            each = list(map(reach_of, step.options))
            step = Gap(min(gap.least for gap in each), max(gap.most for gap in each))
        elif isinstance(step, OneOf):
            step = ONE_TOKEN
        least, most = least + step.least, most + step.most
    return Gap(least, most)


def _steps(
    member: FileReader, pieces: list[PatternPiece], any_case: bool, opens: bool, closes: bool
) -> list[Step]:
    """Compile pieces. `opens` and `closes` say whether they start and end the whole pattern."""
    steps: list[Step] = []
    for number, piece in enumerate(pieces):
        edges = opens and number == 0, closes and number == len(pieces) - 1
        if isinstance(piece, Gap):
            steps.append(piece)
        elif isinstance(piece, Either):
            steps += _either([_steps(member, each, any_case, *edges) for each in piece.options])
        elif member.rules.traits.is_subword:
            steps += _either(list(map(_run, _subword_forms(member, piece, any_case, *edges))))
        else:
            steps += _text(member, piece, any_case)
    return steps


def _text(member: FileReader, text: str, any_case: bool) -> list[Step]:
    codec, rules = member.codec, member.rules
    if not rules.traits.takes_text:
        return _run(codec.encode(parse_ids(text)))
    if rules.is_spelled:
        fitting = cache(lambda shape: OneOf(codec.symbols_like(shape, any_case)))
        return _either([list(map(fitting, tokens)) for tokens in codec.cuttings(text)])
    if not any_case:
        return _run(codec.encode(text))
    steps: list[Step] = []
    for letter in text if rules.traits.is_raw else rules.apply(text):
        cases = (case for case in in_any_case(letter) if not (rules.lowercase and case == "I"))
        steps += _either([_run(codec.encode(case)) for case in cases])
    return steps


def _subword_forms(
    member: FileReader, text: str, any_case: bool, opens: bool, closes: bool
) -> Sequence[Sequence[int]]:
    """Return a text's forms. It starts a word unless it `opens` the pattern with no space.

    Unless it `closes` the pattern, it must end where a token does.
    """
    [spelling] = member.codec.texts_to_find([text.strip()])
    if spelling is None:
        if any_case:
            raise UsageError("This tokenizer leaves no trace of spaces, so it cannot ignore case.")
        return [member.codec.encode(text.strip())]
    if spelling and (not opens or text[0].isspace()) and spelling.strip(b" ") == spelling:
        spelling = b" " + spelling
    cases = _cases_in(member, spelling) if any_case else [spelling]
    return [form for case in cases for form in forms_of_spelling(member, case, not closes)]


def _cases_in(member: FileReader, spelling: bytes) -> list[bytes]:
    """Return a text's case variants, built letter by letter from prefixes that the file has."""
    search, found = text_search(member, unfinished=True), [b""]
    for letter in spelling.decode(errors="surrogateescape"):
        cases = [case.encode(errors="surrogateescape") for case in in_any_case(letter)]
        found = [before + case for before in found for case in cases]
        if len(cases) > 1:
            found = list(filter(search.count, found))
    return found


def _run(symbols: Sequence[int]) -> list[Step]:
    return [OneOf([symbol] if symbol else []) for symbol in symbols]


def _either(options: list[list[Step]]) -> list[Step]:
    """Return the steps for alternatives, merging all the single-token ones into one `OneOf`."""
    singles, others = [], []
    for steps in options:
        if len(steps) == 1 and isinstance(steps[0], OneOf):
            singles.append(steps[0].symbols)
        else:
            others.append(steps)
    if len(singles) == 1:
        others.append([OneOf(singles[0])])
    elif singles or not others:
        others.append([OneOf(np.unique(np.concatenate([[], *singles])).astype(np.uint32))])
    return others[0] if len(others) == 1 else [Branches(others)]
