"""Queries that come as text, from a command line or a file."""

from collections.abc import Iterator
from itertools import chain

from ..errors import InputError
from ..index import Index
from ..support.failures import file_errors
from ..text.units import TextOrIds
from ..text.units.integers import parse_ids


def parse_query(index: Index, text: TextOrIds, pattern: bool = False) -> TextOrIds:
    """The text itself; or, for an index of ids, the ids that it lists."""
    is_ready = pattern or index.reader.rules.traits.takes_text
    return text if is_ready or not isinstance(text, str) else parse_ids(text)


def read_queries(path: str) -> Iterator[str]:
    """The lines of a file, or of standard input for `-`, but for blank ones."""
    return chain.from_iterable(filter(str.strip, text.split("\n")) for text in _whole_lines(path))


def _whole_lines(path: str) -> Iterator[str]:
    is_piped = path == "-"
    try:
        with (
            file_errors("read", path),
            open(0 if is_piped else path, encoding="utf-8-sig", closefd=not is_piped) as file,
        ):
            while text := file.read(1 << 16):
                yield text + file.readline()
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as that.") from None
