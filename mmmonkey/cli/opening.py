"""A small text in place of an index: it is built into one that lasts as long as the command."""

import os
import shlex
from collections.abc import Callable, Iterator
from functools import wraps
from itertools import accumulate
from pathlib import Path
from typing import Any, cast

import click

from ..errors import InputError, UsageError
from ..messages import option
from ..sources.options import TextOptions
from ..storage.collection import MANIFEST, is_index_name
from ..storage.index_file import is_index
from ..text.traits import TRAITS
from ..verbs.signature import keywords_of
from .flags import flag_for, given, with_options
from .output import Command, tell

SMALL = 50_000_000  # bytes, which take a few seconds
GIVEN = "mmmonkey.index"  # in the context's `meta`


def stand_in_options(usual_unit: str, command: Command) -> Command:
    """Those of `build`, but for any that the verb has already. Its help shows the usual two."""
    own = {parameter.name for parameter in getattr(command, "__click_params__", ())}
    keywords = {name: each for name, each in keywords_of(TextOptions).items() if name not in own}
    text = f"Of a text in place of INDEX, which takes build's options.  [default: {usual_unit}]"
    shown = {
        "unit": keywords["unit"]._replace(help=text, placeholder="U"),
        "lowercase": keywords["lowercase"]._replace(help="Lower such a text's case."),
    }
    flags = [flag_for(*each, hidden=each[0] not in shown) for each in (keywords | shown).items()]
    return with_options(flags, command)


def taking_texts(command: Command, usual_unit: str, **usual: Any) -> Command:
    """The command, with the path of an index as its `path` whatever was given."""
    own = {parameter.name for parameter in getattr(command, "__click_params__", ())}

    @wraps(command)
    def with_index(path: list[str], **options: Any) -> Any:
        click.get_current_context().meta[GIVEN] = path
        rules = {name: options.pop(name) for name in keywords_of(TextOptions) if name not in own}
        shared = given({name: options[name] for name in keywords_of(TextOptions) if name in own})
        sure = given({name: options[name] for name in getattr(command, "shares", ())})
        try:
            path = index_for(path, given(rules), usual_unit, usual | sure)
        except InputError:
            if not shared:
                raise
            # Those are for the verb's own FILE, unless the text cannot be read without them.
            path = index_for(path, given(rules), usual_unit, usual | sure | shared)
        return command(path=path, **options)

    return stand_in_options(usual_unit, cast(Command, with_index))


def sharing(*names: str) -> Callable[[Command], Command]:
    """These options of a verb's own also go to the build of a text that stands for its index."""

    def mark(command: Command) -> Command:
        command.shares = names  # type: ignore[attr-defined]
        return command

    return mark


def given_paths() -> list[str]:
    """What was typed as INDEX."""
    return list(click.get_current_context().meta[GIVEN])


def index_for(
    paths: list[str], rules: dict[str, Any], usual_unit: str, others: dict[str, Any]
) -> list[str]:
    """`rules` were typed for a text, and `others` go with them if it is one."""
    if not (paths and all(map(_is_text, paths))):
        for name in rules:
            raise UsageError(
                f"{option(name).in_flags} is for a text; an index keeps its own rules."
            )
        return paths
    options = others | rules
    has_unit = bool(options.keys() & {"unit", "tokenizer", "dtype"})
    as_letters = not has_unit and TRAITS[usual_unit].is_letter
    shown = options if has_unit or as_letters else {"unit": usual_unit} | options
    command = build_command(paths, *_flags(shown))
    if any(size > SMALL for size in accumulate(map(os.path.getsize, _files(paths)))):
        raise UsageError(f"{', '.join(paths)} is too large to index each time; run `{command}`.")
    from ..building.build import build_as
    from ..building.temporary_index import temporary_path
    from .built import tell_read

    temporary = click.get_current_context().with_resource(temporary_path())
    target = temporary.with_name(_index_name(paths[0]))
    summary = build_as(usual_unit, paths, target, options | {"progress": True})
    other = ", as letters (--unit word takes words)" if as_letters else ""
    tell(f"Indexed for this command only{other}; `{command}` would keep the index.")
    tell_read(summary)
    return [str(target)]


def _flags(options: dict[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        for each in value if isinstance(value, tuple) else [value]:
            yield from [option(name).in_flags] + ([] if each is True else [str(each)])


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
