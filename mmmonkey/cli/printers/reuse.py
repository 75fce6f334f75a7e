"""Printing pairs of passages, whose hits become plain columns except in JSON."""

from collections.abc import Mapping
from typing import Any

from ...terminal.rows import print_answer
from ...verbs.answer import Answer, Fields
from ...verbs.cells import Share, clip, metadata_cell, place_cell

SIDES = "first", "second"
OF_A_HIT = "document", "source", "line", "metadata", "char_start", "char_end", "match"


def show(answer: Answer, style: str | None, arguments: Mapping[str, Any]) -> None:
    if style == "json" or "by" in arguments:
        print_answer(answer, style)
    elif style == "csv":
        flat = [(side, name) for side in SIDES for name in OF_A_HIT]
        rows = ([r["tokens"], r["similarity"], *(r[a][b] for a, b in flat)] for r in answer.rows)
        print_answer(Answer.of(["tokens", "similarity", *map(".".join, flat)], rows), style)
    else:
        print_answer(Answer.of([*answer.columns, "text"], map(_cells, answer.rows)), style)


def _cells(row: Fields) -> list[object]:
    places = (f"{place_cell(row[s])} {clip(metadata_cell(row[s]['metadata']), 40)}" for s in SIDES)
    text = clip(row["second"]["match"], 40)
    return [row["tokens"], Share(row["similarity"]), *map(str.rstrip, places), text]
