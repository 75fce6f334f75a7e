"""Accepting a small text in place of an index, by indexing it for the length of the command."""

import os
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

import click

from ..errors import InputError, UsageError
from ..messages import flag_of
from ..sources.options import TextOptions
from ..storage.collection import MANIFEST, is_index_name
from ..storage.index_file import is_index
from ..terminal.console import tell
from ..text.traits import TRAITS
from ..verbs.signature import keywords_of
from ..verbs.verb import StandIn

SMALL = 50_000_000  # bytes, which take a few seconds to index


def index_paths(
    paths: list[str], stand_in: StandIn, rules: Mapping[str, Any], own: Mapping[str, Any]
) -> list[str]:
    """Return the paths unchanged, or the path of a temporary index if they are texts.

    `rules` are the build options that were typed for a text. `own` are the verb's arguments.
    """
    if not (paths and all(map(_is_text, paths))):
        for name in rules:
            raise UsageError(f"{flag_of(name)} is for a text; an index keeps its own rules.")
        return paths
    options = {**stand_in.options, **{name: own[name] for name in stand_in.shares if name in own}}
    try:
        return _built(paths, stand_in.unit, {**options, **rules})
    except InputError:
        # The verb's reading options are meant for its FILE, but this text may need them too.
        if not (reading := {name: own[name] for name in keywords_of(TextOptions) if name in own}):
            raise
        return _built(paths, stand_in.unit, {**options, **reading, **rules})


def _built(paths: list[str], usual_unit: str, options: dict[str, Any]) -> list[str]:
    from ..building.build import build_as
    from ..building.build_command import build_command, index_name
    from ..building.summary import remarks_on_reading
    from ..building.temporary_index import temporary_path

    has_unit = bool(options.keys() & {"unit", "tokenizer", "dtype"})
    as_letters = not has_unit and TRAITS[usual_unit].is_letter
    command = build_command(
        paths, options if has_unit or as_letters else {"unit": usual_unit} | options
    )
    if any(size > SMALL for size in accumulate(map(os.path.getsize, _files(paths)))):
        raise UsageError(f"{', '.join(paths)} is too large to index each time; run `{command}`.")
    temporary = click.get_current_context().with_resource(temporary_path())
    target = temporary.with_name(index_name(paths[0]))
    summary = build_as(usual_unit, paths, target, options | {"progress": True})
    other = ", as letters (--unit word takes words)" if as_letters else ""
    tell(f"Indexed for this command only{other}; `{command}` would keep the index.")
    tell(*remarks_on_reading(summary))
    return [str(target)]


def _is_text(path: str) -> bool:
    """Return whether a path is text. A damaged index is not, nor is a folder with an index."""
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
