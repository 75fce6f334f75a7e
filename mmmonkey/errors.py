"""Every exception that mmmonkey raises on purpose."""

import operator
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager


class Error(Exception):
    """The base of them all. The message is one sentence, fit to show to a user."""


class UsageError(Error, ValueError):
    """An option or a query that makes no sense."""


class WrongTypeError(UsageError, TypeError):
    """An option or a query of the wrong type."""


class InputError(Error):
    """A corpus that cannot be read as it was asked to be."""


class FileError(Error, OSError):
    """The system refused to read or write a file."""


class ForeignFileError(Error):
    """The file is not an index."""


class NewerIndexError(Error):
    """The index needs a later release of mmmonkey."""


class DamagedIndexError(Error):
    """The index is not as it was written."""

    def __init__(self, path: str, fault: str) -> None:
        super().__init__(path, fault)

    def __str__(self) -> str:
        return "{} is damaged: {}; restore it or build it again.".format(*self.args)


class TruncatedIndexError(DamagedIndexError):
    """The end of the index is missing."""

    def __str__(self) -> str:
        return "{} is truncated: {}; copy it or build it again.".format(*self.args)


class ReplacedIndexError(Error):
    """A pickled index names a file that now holds something else."""


@contextmanager
def file_errors(action: str, path: object) -> Iterator[None]:
    """Say what was being done to which file when the system refuses."""
    try:
        yield
    except FileError:
        raise
    except OSError as error:
        failure = FileError(f"Cannot {action} {path}: {error.strerror or error}.")
        failure.errno = error.errno
        raise failure from error


def whole_number(name: str, value: object, least: int, most: int = 2**62) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise WrongTypeError(f"The {name} must be a whole number, not {value!r}.")
    number = operator.index(value)
    if not least <= number <= most:
        limit = f"at least {least}" if number < least else f"at most {most}"
        raise UsageError(f"The {name} must be {limit}, not {number}.")
    return number


def one_of(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise UsageError(f"The {name} must be one of {', '.join(choices)}, not {value!r}.")


def as_path(value: object) -> str:
    if not isinstance(value, (str, os.PathLike)):
        raise WrongTypeError(f"Expected a path, not {type(value).__name__}.")
    path = os.fsdecode(value)
    if not path or "\0" in path:
        raise UsageError(f"{path!r} is not a path.")
    return path
