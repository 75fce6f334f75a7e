"""Printing the comparisons in one table, and then the distinguishing n-grams of each."""

from collections.abc import Mapping
from typing import Any

from ...measures.comparisons import Comparison, Telling
from ...support.control_characters import escape
from ...terminal.rows import print_answer, print_rows
from ...verbs.answer import Answer


def show(answer: Answer, style: str | None, arguments: Mapping[str, Any]) -> None:
    if style or arguments.get("keyness"):
        print_answer(answer, style)
        return
    print_rows(
        [name for name in answer.columns if name not in ("rules", "telling")], answer.rows, None
    )
    for rules in dict.fromkeys(row.rules for row in answer.result):
        print(escape(f"Text rules: {rules}"))
    for row in answer.result:
        if isinstance(row, Comparison) and row.telling:
            print("\n" + escape(f"What most tells {row.first} from {row.second}:"))
            print_answer(Answer.of(Telling._fields, row.telling), None)
