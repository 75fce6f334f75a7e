"""Hints that a query may not mean what was intended: warnings, or part of a verb's answer."""

import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import Any, NamedTuple

from ..errors import HintWarning
from ..messages import in_keywords, option

MOST = 10  # hints in one answer, however many queries it has


class Hint(NamedTuple):
    doubt: str  # a sentence without its full stop
    suggested: Mapping[str, Any]  # keyword arguments that would resolve the doubt

    def worded(self) -> str:
        """Return the hint as a sentence, which suggests an option if turning it on is enough."""
        switches = [option(name, True) for name, value in self.suggested.items() if value is True]
        return self.doubt + ("; add " + switches[0] if switches else "") + "."


_collected: ContextVar[list[Hint] | None] = ContextVar("hints", default=None)


def hint(doubt: str, **suggested: Any) -> None:
    new = Hint(doubt, suggested)
    if (collected := _collected.get()) is None:
        warnings.warn(in_keywords(new.worded()), HintWarning, stacklevel=_level_of_the_caller())
    elif new not in collected and len(collected) < MOST:
        collected.append(new)


def may_be_pattern(query: object) -> bool:
    return isinstance(query, str) and ("*" in query or "|" in query)


def hint_at_pattern() -> None:
    """Suggest `pattern=True`, for a plain query that looks like a pattern and has no hits."""
    hint("`*` and `|` are special only in a pattern", pattern=True)


@contextmanager
def collecting_hints() -> Iterator[list[Hint]]:
    """Collect hints in a list instead of warning, for the command or the server to report."""
    token = _collected.set(hints := list[Hint]())
    try:
        yield hints
    finally:
        _collected.reset(token)


def _level_of_the_caller() -> int:
    frame: FrameType | None = sys._getframe(1)
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith(("mmmonkey.", "functools")):
        frame, level = frame.f_back, level + 1
    return level
