"""The options of a build, checked before any input is read."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..corpus.glyphs import glyphs_of
from ..corpus.ivtff import Choice, Pages, parse_pages
from ..corpus.rules import DOCUMENTS, ERRORS, FORMATS, SPACES, UNITS, Rules
from ..errors import PathLike, UsageError, WrongTypeError, one_of, whole_number

CHOICES = {
    "unit": UNITS,
    "documents": DOCUMENTS,
    "format": FORMATS,
    "spaces": SPACES,
    "uncertain_spaces": ("keep", "drop"),
}


@dataclass(frozen=True)
class Options:
    """The keywords of `build` and `build_from`. Each is a flag of `mmmonkey build` too."""

    unit: str | None = None
    order: int = 5
    documents: str | None = None
    lowercase: bool = False
    verbatim: bool = False
    spaces: str | None = None
    glyphs: PathLike | Iterable[str] | None = None
    tokenizer: PathLike | None = None
    format: str | None = None
    field: str | None = None
    transcriber: str | None = None
    pages: Pages | None = None
    uncertain_spaces: str | None = None
    encoding: str = "utf-8"
    errors: str = "strict"
    dtype: DTypeLike | None = None
    separator: int | None = None
    memory: int | str | None = None
    threads: int | None = None
    scheduler: str | None = None
    progress: bool = False

    def __post_init__(self) -> None:
        whole_number("order", self.order, 1, 2**32)
        one_of("error handling", self.errors, ERRORS)
        for name, choices in CHOICES.items():
            if getattr(self, name) is not None:
                one_of(f"{name} option", getattr(self, name), choices)
        for name in "lowercase", "verbatim":
            if getattr(self, name) not in (True, False):
                raise WrongTypeError(f"The {name} option must be True or False.")
        for name in "field", "transcriber", "scheduler":
            if not isinstance(getattr(self, name), str | None):
                raise WrongTypeError(f"The {name} must be a string.")
        if self.separator is not None:
            whole_number("separator", self.separator, -(2**63), 2**64 - 1)
        if self.tokenizer is not None and self.unit is not None:
            raise UsageError("--tokenizer decides what a token is, so it cannot go with --unit.")
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)
        except (LookupError, TypeError, ValueError):
            raise UsageError(f"{self.encoding!r} is not a known text encoding.") from None
        if self.dtype is not None and not _is_integer_type(self.dtype):
            raise UsageError(f"--dtype must be an integer type such as uint16, not {self.dtype!r}.")

    def rules(self, usual: Rules) -> Rules:
        """The rules to build by, given those that are usual for the input."""
        unit = "tokenizer" if self.tokenizer is not None else self.unit or usual.unit
        if self.lowercase and unit in ("byte", "id"):
            raise UsageError(f"--lowercase needs text, and --unit {unit} has none.")
        if unit == "id" and self.documents not in (None, "file"):
            raise UsageError("Ids have no lines or paragraphs; cut them with --separator.")
        if unit not in ("id", "tokenizer") and not (self.dtype is None is self.separator):
            raise UsageError(f"--dtype and --separator are for ids, not for --unit {unit}.")
        if unit not in ("char", "grapheme") and (
            self.glyphs is not None or self.spaces not in (None, "keep")
        ):
            raise UsageError(f"--glyphs and --spaces are for letters, not for --unit {unit}.")
        rules = Rules(
            unit,
            self.documents or usual.documents,
            bool(self.lowercase or usual.lowercase),
            self.verbatim or usual.verbatim or unit in ("byte", "id", "tokenizer"),
            self.spaces or usual.spaces,
            usual.glyphs,
        )
        return (
            rules if self.glyphs is None else rules._replace(glyphs=glyphs_of(self.glyphs, rules))
        )

    def ivtff(self) -> Choice:
        return Choice(self.transcriber, parse_pages(self.pages), self.uncertain_spaces)


def parse_options(keywords: dict[str, Any], known: Sequence[str] = ()) -> Options:
    known = known or [field.name for field in fields(Options)]
    for name in keywords.keys() - known:
        raise WrongTypeError(f"There is no option {name!r}; there are {', '.join(known)}.")
    return Options(**keywords)


def _is_integer_type(dtype: DTypeLike) -> bool:
    try:
        return np.dtype(dtype).kind in "iu"
    except (TypeError, ValueError, SyntaxError):
        return False
