"""A small text in place of an index: it is built into one that lasts as long as the command."""

import os
import shlex
from collections.abc import Callable, Iterator
from functools import wraps
from itertools import accumulate
from pathlib import Path
from typing import Any, cast

import click

from ..errors import UsageError
from ..storage.collection import MANIFEST, is_index_name
from ..storage.reading import is_index
from ..text.traits import UNITS
from .output import Command, tell

SMALL = 50_000_000  # bytes, which take a few seconds
GIVEN = "mmmonkey.index"  # in the context's `meta`


def stand_in_options(usual_unit: str | None) -> Callable[[Command], Command]:
    text = f"Of a text that stands in for INDEX.  [default: {usual_unit or 'char'}]"
    unit = click.option("--unit", type=click.Choice(UNITS), metavar="U", help=text)
    lowercase = click.option("--lowercase", is_flag=True, help="Lower such a text's case.")
    return lambda command: unit(lowercase(command))


def taking_texts(command: Command, usual_unit: str | None) -> Command:
    """The command, with the path of an index as its `path` whatever was given."""

    @wraps(command)
    def with_index(path: list[str], unit: str | None, lowercase: bool, **options: Any) -> Any:
        click.get_current_context().meta[GIVEN] = path
        return command(path=index_for(path, unit, lowercase, usual_unit), **options)

    return stand_in_options(usual_unit)(cast(Command, with_index))


def given_paths() -> list[str]:
    """What was typed as INDEX."""
    return list(click.get_current_context().meta[GIVEN])


def index_for(
    paths: list[str], unit: str | None, lowercase: bool, usual_unit: str | None
) -> list[str]:
    if not (paths and all(map(_is_text, paths))):
        if unit or lowercase:
            raise UsageError("--unit and --lowercase are for a text; an index keeps its own rules.")
        return paths
    unit = unit or usual_unit
    flags = ["--unit", unit] if unit else []
    command = build_command(paths, *flags, *(["--lowercase"] if lowercase else []))
    if any(size > SMALL for size in accumulate(map(os.path.getsize, _files(paths)))):
        raise UsageError(f"{', '.join(paths)} is too large to index each time; run `{command}`.")
    from ..building.entry import build
    from ..building.temporary import temporary_path
    from .built import tell_left_out

    temporary = click.get_current_context().with_resource(temporary_path())
    target = temporary.with_name(_index_name(paths[0]))
    summary = build(paths, target, unit=unit, lowercase=lowercase, progress=True)
    other = "" if unit else ", as letters (--unit word takes words)"
    tell(f"Indexed for this command only{other}; `{command}` would keep the index.")
    tell_left_out(summary.left_out)
    return [str(target)]


def build_command(inputs: list[str], *flags: str) -> str:
    return shlex.join(["mmmonkey", "build", *inputs, _index_name(inputs[0]), *flags])


def _index_name(path: str) -> str:
    name = "corpus" if path == "-" else Path(os.path.abspath(path)).name
    if is_index_name(name):
        return f"new-{name}"
    return f"{name.lstrip('.').partition('.')[0] or 'corpus'}.mmk"


def _is_text(path: str) -> bool:
    """A damaged index is no text, and nor is a folder with any index in it."""
    if not os.path.isdir(path):
        return os.path.isfile(path) and not (is_index_name(path) or is_index(path))
    size = files = 0
    for file in _files([path]):
        if is_index_name(file) or os.path.basename(file) == MANIFEST:
            return False
        size, files = size + os.path.getsize(file), files + 1
        if size > SMALL and os.path.dirname(file) != path:
            break
    return files > 0


def _files(paths: list[str]) -> Iterator[str]:
    for path in paths:
        below = (os.path.join(up, name) for up, _, names in os.walk(path) for name in names)
        yield from filter(os.path.isfile, below if os.path.isdir(path) else [path])
