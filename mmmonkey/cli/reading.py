"""The flags that say how files are read, made from the library's keywords."""

from collections.abc import Iterator
from typing import Any

from ..index import Index
from ..sources.options import ReadingOptions, TextOptions
from ..text.units import TextOrIds
from ..verbs.signature import keywords_of
from .flags import flag_for, with_options
from .output import Command


def reading_options(command: Command) -> Command:
    """How files are read and cut into documents."""
    return with_options([flag_for(*each) for each in keywords_of(ReadingOptions).items()], command)


def text_options(command: Command) -> Command:
    """How text becomes tokens, and how it is read."""
    return with_options([flag_for(*each) for each in keywords_of(TextOptions).items()], command)


def words_options(command: Command) -> Command:
    """The same, for a verb that takes text as words."""
    keywords = keywords_of(TextOptions)
    keywords["unit"] = keywords["unit"]._replace(help="What one token is.  [default: word]")
    return with_options([flag_for(*each) for each in keywords.items()], command)


def texts_of(
    index: Index, file: str, reading: dict[str, Any], keep_spaces: bool = False
) -> Iterator[TextOrIds]:
    """For the verbs whose FILE may be left out, and which then need no readers."""
    from ..items import items_of

    return (text for _, text in items_of(index, file, reading, keep_spaces))
