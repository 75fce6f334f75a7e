"""Wording values for people, in a table's cells and in sentences."""

import json
from collections.abc import Iterable

from ..support.control_characters import escape
from .answer import Fields


class Share(float):
    """A number that a table shows as a percentage."""


def show(value: object) -> str:
    """The text of a cell. A corpus's control characters are escaped, and its blanks quoted."""
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case Share():
            return f"{value:.1%}"
        case float():
            return f"{value:z.6f}"
    text = escape(str(value))
    if not text.isprintable() and not any(c.isprintable() for c in text.replace(" ", "")):
        text = ascii(text)[1:-1]  # or all invisible characters would look alike
    return text if text == text.strip() else f'"{text}"'


def some(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def clip(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def as_text(tokens: str | Iterable[int]) -> str:
    """Write ids with spaces between them, and leave text as it is."""
    return tokens if isinstance(tokens, str) else " ".join(map(str, tokens))


def token_cell(token: object) -> object:
    return "(end of document)" if token is None else token


def metadata_cell(metadata: Fields) -> str:
    return clip(json.dumps(metadata, ensure_ascii=False)) if metadata else ""


def place_cell(hit: Fields) -> str:
    return f"{hit['source']}:{hit['line']}"
