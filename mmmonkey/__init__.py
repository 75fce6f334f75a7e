"""A memory-mapped suffix array that counts n-grams, samples text and gives entropy."""

from typing import TYPE_CHECKING

from .errors import (
    DamagedIndexError,
    Error,
    FileError,
    ForeignFileError,
    InputError,
    NewerIndexError,
    ReplacedIndexError,
    TruncatedIndexError,
    UsageError,
    WrongTypeError,
)
from .index import Index, open
from .results import Document, Info, Matches, Next, Row, Summary
from .sampling import sample, samples
from .statistics.entropy import Entropy, entropy, entropy_profile
from .verification import verify

if TYPE_CHECKING:
    from .building.entry import build, build_from

__all__ = [
    "DamagedIndexError",
    "Document",
    "Entropy",
    "Error",
    "FileError",
    "ForeignFileError",
    "Index",
    "Info",
    "InputError",
    "Matches",
    "NewerIndexError",
    "Next",
    "ReplacedIndexError",
    "Row",
    "Summary",
    "TruncatedIndexError",
    "UsageError",
    "WrongTypeError",
    "build",
    "build_from",
    "entropy",
    "entropy_profile",
    "open",
    "sample",
    "samples",
    "verify",
]


def __getattr__(name: str) -> object:
    # Building needs libraries whose import would double the time of a query from the shell.
    if name in __all__:
        from .building import entry

        return getattr(entry, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
