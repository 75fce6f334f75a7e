"""Turning the failures of the system and of parsers into our own errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from ..errors import DamagedIndexError, FileError

Key = TypeVar("Key")
Value = TypeVar("Value")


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


class Stored(dict[Key, Value]):
    """A file's sections or settings. To lack one is the file's fault, unlike any other KeyError."""

    def __missing__(self, key: Key) -> Value:
        raise ValueError(f"it lacks {key!r}")


@contextmanager
def parsing(path: str, what: str, *, is_json: bool = False) -> Iterator[None]:
    """Around code that only takes stored bytes apart, where a bad value means that they are wrong.

    A KeyError or a TypeError is a bug of ours, unless the code walks JSON of any shape.
    """
    of_shape = (KeyError, TypeError, AttributeError) if is_json else ()
    try:
        yield
    except (ValueError, IndexError, OverflowError, RecursionError, *of_shape) as error:
        why = f"it lacks {error}" if isinstance(error, KeyError) else first_line(error)
        raise DamagedIndexError(path, f"{what} cannot be read ({why})") from error


def first_line(error: BaseException) -> str:
    """Another library's complaint, cut to fit inside one of our sentences."""
    return (str(error).strip().partition("\n")[0] or type(error).__name__).rstrip(".")[:200]
