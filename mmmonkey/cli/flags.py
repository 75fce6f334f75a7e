"""Flags that are made from the library's keywords."""

from typing import Any

import click
from click.core import ParameterSource

from ..messages import in_flags, option
from ..verbs.signature import Keyword
from .output import Command


def as_typed(text: str) -> str:
    """Under an ASCII locale, Python leaves an argument's other bytes undecoded."""
    return text.encode(errors="surrogateescape").decode(errors="surrogateescape")


TYPES = {"field": as_typed, "glyphs": click.Path(), "separator": int, "infini_gram_version": int}


def flag_for(name: str, keyword: Keyword, *, hidden: bool = False) -> Any:
    flag, text = option(name).in_flags, in_flags(keyword.help)
    if keyword.default is False:
        return click.option(flag, is_flag=True, help=text, hidden=hidden)
    return click.option(
        flag,
        type=click.Choice(keyword.choices) if keyword.choices else TYPES.get(name),
        default=keyword.default,
        show_default=keyword.default is not None,
        multiple=keyword.several,
        metavar=keyword.placeholder,
        help=text,
        hidden=hidden,
    )


def with_options(options: list[Any], command: Command) -> Command:
    for each in reversed(options):
        command = each(command)
    return command


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Those that the user typed."""
    source = click.get_current_context().get_parameter_source
    return {
        name: value for name, value in options.items() if source(name) != ParameterSource.DEFAULT
    }
