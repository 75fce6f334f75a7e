"""Printing a table of entropies for each text, under a heading."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from ...measures.entropy_table import TextEntropy
from ...statistics.ngram_entropy import UNDERSAMPLED
from ...support.control_characters import escape
from ...terminal.rows import print_answer
from ...verbs.answer import Answer
from ...verbs.cells import Share, some

SHOWN = ["order", "conditional", "block", "difference", "ngrams", "distinct", "singletons"]
ESTIMATES = ["miller_madow", "chao_shen", "held_out", "shuffled"]


def show(answer: Answer, style: str | None, arguments: Mapping[str, Any]) -> None:
    if style:
        print_answer(answer, style)
        return
    table = answer.result
    columns = SHOWN + [name for name in ESTIMATES if name in table.columns()]
    for number, (_, rows) in enumerate(groupby(table, attrgetter("source"))):
        if number:
            print()
        _print_text(list(rows), columns)
    if any(row.undersampled for row in table):
        print(
            f"* Undersampled: over {UNDERSAMPLED:.0%} of the n-grams occur once, so the figure"
            " is too low to stand for the language."
        )


def _print_text(rows: Sequence[TextEntropy], columns: list[str]) -> None:
    first = rows[0]
    figures = f"{some(first.tokens, 'token')}, h0 = {first.h0:.6f}"
    if first.rate is not None:
        figures += f", rate from match lengths = {first.rate:.6f}"
    print(escape(f"{first.source}: {figures}"))
    print(escape(f"Text rules: {first.rules}"))
    cells = attrgetter(*columns)
    lines = ([*cells(row), Share(row.singleton_share), "*" * row.undersampled] for row in rows)
    print_answer(Answer.of([*columns, "share", ""], lines), None)
    if first.sample_tokens not in (None, first.tokens):
        print(f"Only the first {first.sample_tokens:,} tokens were shuffled or held out from.")
