"""Writing text and messages, and fitting them to a terminal."""

import sys
import unicodedata
from itertools import accumulate
from typing import TextIO

from ..messages import in_flags
from ..support.control_characters import escape


def tell(*messages: str) -> None:
    """Write to standard error, after flushing standard output so that the two stay in order."""
    sys.stdout.flush()
    for message in messages:
        print(escape(in_flags(message)), file=sys.stderr, flush=True)


def print_text(text: str, end: str = "\n") -> None:
    """Print text exactly as it is, except that a terminal gets control characters escaped."""
    print(escape(text, keep="\n\t") if sys.stdout.isatty() else text, end=end)


def terminal_width(file: TextIO | None = None) -> int | None:
    """Return the terminal's width, or None if the output is not a terminal."""
    if not (file or sys.stdout).isatty():
        return None
    from shutil import get_terminal_size

    return get_terminal_size().columns


def width_of(text: str) -> int:
    """Return the number of terminal columns that some escaped text occupies."""
    if text.isascii():
        return len(text)
    # wcwidth knows a few more cases, but importing it would add a quarter to a command's time.
    spacing = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)


def fitted(text: str, columns: int) -> str:
    """Truncate text with an ellipsis if it is wider than `columns`."""
    if width_of(text) <= columns:
        return text
    ends = accumulate(map(width_of, text))
    return text[: sum(end < columns for end in ends)] + "…" if columns > 1 else ""
