"""Printing scores as a table, or the text itself shaded by surprisal."""

from collections.abc import Mapping
from itertools import starmap
from typing import Any

import click

from ...measures.surprisal_shades import Shading
from ...support.control_characters import escape
from ...terminal.console import tell
from ...terminal.rows import print_answer
from ...verbs.answer import Answer

SHADES = None, 230, 222, 215, 209, 203  # 256-colour backgrounds, from expected to astonishing


def show(answer: Answer, style: str | None, arguments: Mapping[str, Any]) -> None:
    if arguments.get("color"):
        _print_shaded(answer.result)
    else:
        print_answer(answer, style)


def _print_shaded(shades: Shading) -> None:
    blanks = "\n" if shades.in_letters else None

    def colored(text: str, shade: int) -> str:
        text = escape(text, keep="\n\t")
        ink = text.rstrip(blanks)
        if not (shade and ink):
            return text
        return click.style(ink, fg="black", bg=SHADES[shade]) + text[len(ink) :]

    for document in shades.documents:
        for piece in document:
            print("".join(starmap(colored, piece)), end="")
        print(flush=True)
    bounds = ", ".join(f"{limit:.1f}" for limit in shades.limits)
    tell(f"{shades.bits_per_token:.2f} bits a token. The shades deepen at {bounds} bits.")
