"""Printing the sorted suffixes, or advice for a user who wanted keywords in context."""

import shlex
from collections.abc import Mapping
from typing import Any

import click

from ...terminal.rows import print_answer
from ...verbs.answer import Answer


def show(answer: Answer, style: str | None, arguments: Mapping[str, Any]) -> None:
    if words := arguments.get("words"):
        paths = click.get_current_context().params["index"]  # as they were typed
        better = shlex.join(["mmmonkey", "find", ",".join(paths), " ".join(words)])
        raise click.UsageError(f"For a word in its contexts, use `{better}`.")
    print_answer(answer, style)
