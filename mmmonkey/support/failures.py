"""Converting errors from the operating system and from parsers into mmmonkey's own."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from ..errors import DamagedIndexError, FileError

Key = TypeVar("Key")
Value = TypeVar("Value")


@contextmanager
def file_errors(action: str, path: object) -> Iterator[None]:
    """Convert an OSError in the block to a FileError that names the action and the file."""
    try:
        yield
    except FileError:
        raise
    except OSError as error:
        failure = FileError(f"Cannot {action} {path}: {error.strerror or error}.")
        failure.errno = error.errno
        raise failure from error


class Stored(dict[Key, Value]):
    """A file's sections or settings. A missing key means damage, so it raises ValueError."""

    def __missing__(self, key: Key) -> Value:
        raise ValueError(f"it lacks {key!r}")


@contextmanager
def parsing(path: str, what: str, *, is_json: bool = False) -> Iterator[None]:
    """Convert a bad value into DamagedIndexError, in a block that only parses stored bytes.

    A KeyError or a TypeError is a bug and propagates, unless the block walks arbitrary JSON.
    """
    of_shape = (KeyError, TypeError, AttributeError) if is_json else ()
    try:
        yield
    except (ValueError, IndexError, OverflowError, RecursionError, *of_shape) as error:
        why = f"it lacks {error}" if isinstance(error, KeyError) else first_line(error)
        raise DamagedIndexError(path, f"{what} cannot be read ({why})") from error


def first_line(error: BaseException) -> str:
    """Return another library's error message, shortened to fit inside one of our sentences."""
    return (str(error).strip().partition("\n")[0] or type(error).__name__).rstrip(".")[:200]
