"""Printing a line of chunks for each document."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from ...terminal.console import print_text, tell
from ...terminal.rows import print_answer
from ...verbs.answer import Answer


def show(answer: Answer, style: str | None, arguments: Mapping[str, Any]) -> None:
    chunker, texts = answer.result
    if chunker.threshold is not None:
        tell(f"Cutting where the entropy is above {chunker.threshold:.3f} bits.")
    if style or arguments.keys() & {"lexicon", "gold"}:
        print_answer(answer, style)
    else:
        _print_chunks(chunker.stream(texts))


def _print_chunks(pieces: Iterable[tuple[list[str], bool]]) -> None:
    gap = ""
    for chunks, ends in pieces:
        if words := [re.sub(r"\s", "_", chunk) for chunk in chunks]:
            print_text(gap + " ".join(words), end="")
            gap = " "
        if ends:
            print()
            gap = ""
