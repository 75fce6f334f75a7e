"""The flags that say how files are read, made from the library's keywords."""

from collections.abc import Iterator
from typing import Any

import click
from click.core import ParameterSource

from ..index import Index
from ..sources.options import ReadingOptions, TextOptions
from ..support.keywords import Keyword, keywords_of
from ..text.units import Query
from ..wording import in_flags, option
from .arguments import as_typed, with_options
from .output import Command

TYPES = {"field": as_typed, "glyphs": click.Path(), "separator": int, "infini_gram_version": int}


def reading_options(command: Command) -> Command:
    """How files are read and cut into documents."""
    return with_options([_flag(*each) for each in keywords_of(ReadingOptions).items()], command)


def text_options(command: Command) -> Command:
    """How text becomes tokens, and how it is read."""
    return with_options([_flag(*each) for each in keywords_of(TextOptions).items()], command)


def words_options(command: Command) -> Command:
    """The same, for a verb that takes text as words."""
    keywords = keywords_of(TextOptions)
    keywords["unit"] = keywords["unit"]._replace(help="What one token is.  [default: word]")
    return with_options([_flag(*each) for each in keywords.items()], command)


def _flag(name: str, keyword: Keyword) -> Any:
    flag, text = option(name).in_flags, in_flags(keyword.help)
    if keyword.default is False:
        return click.option(flag, is_flag=True, help=text)
    return click.option(
        flag,
        type=click.Choice(keyword.choices) if keyword.choices else TYPES.get(name),
        default=keyword.default,
        show_default=keyword.default is not None,
        multiple=keyword.several,
        metavar=keyword.placeholder,
        help=text,
    )


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Those that the user typed."""
    source = click.get_current_context().get_parameter_source
    return {
        name: value for name, value in options.items() if source(name) != ParameterSource.DEFAULT
    }


def texts_of(
    index: Index, file: str, reading: dict[str, Any], keep_spaces: bool = False
) -> Iterator[Query]:
    """For the verbs whose FILE may be left out, and which then need no readers."""
    from ..search.items import items_of

    return (text for _, text in items_of(index, file, reading, keep_spaces))
