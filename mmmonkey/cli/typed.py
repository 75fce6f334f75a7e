"""Looking over what was typed, before click keeps only the last value of each option."""

import os
from glob import glob
from typing import Any

import click

from ..support.system.process import WINDOWS


class Word(str):
    """One argument, which `is` tells from another with the same letters."""


def checked_words(command: click.Command, ctx: click.Context, args: list[str]) -> list[str]:
    """A verb's arguments, with its paths expanded. Options that disagree are refused."""
    words = list(map(Word, args))
    stand_ins = {
        stand_in: param
        for number, param in enumerate(command.params)
        for stand_in in _stand_ins(param, f"p{number}")
    }
    twin = click.Command(command.name, params=list(stand_ins))
    found = twin.make_context(command.name, list(words), ctx, resilient_parsing=True).params
    first: dict[str | None, tuple[str, object]] = {}
    paths: dict[int, list[str]] = {}
    for stand_in, param in stand_ins.items():
        for value in _listed(found.get(stand_in.name or "")):
            if WINDOWS and isinstance(param.type, click.Path):
                paths[id(value)] = _expanded(value, several=param.nargs < 0)
            if isinstance(param, click.Option) and not (param.multiple or param.count):
                flag = max(stand_in.opts, key=len)
                shown = flag if param.is_flag else f"{flag} {value}"
                before, meant = first.setdefault(param.name, (shown, _meant(param, value, shown)))
                if meant != _meant(param, value, shown):
                    raise click.UsageError(f"Give {before} or {shown}, not both.")
    return [path for word in words for path in paths.get(id(word), [str(word)])]


def _stand_ins(param: click.Parameter, name: str) -> list[click.Parameter]:
    """Parameters that take the same words as this one, and keep all of them as they are."""
    if not isinstance(param, click.Option):
        return [click.Argument([name], False, nargs=param.nargs, type=click.UNPROCESSED)]
    if not (param.is_flag or param.count):
        return [click.Option([name, *param.opts], multiple=True, type=click.UNPROCESSED)]
    spellings = filter(None, [param.opts, param.secondary_opts])
    return [click.Option([f"{name}_{i}", *each], is_flag=True) for i, each in enumerate(spellings)]


def _listed(value: Any) -> tuple[Any, ...]:
    if isinstance(value, tuple):
        return value
    return (value,) if value is True or isinstance(value, str) else ()


def _meant(option: click.Option, value: Any, shown: str) -> object:
    """So that `0.5` agrees with `.50`."""
    if option.type in (click.INT, click.FLOAT):
        return repr(option.type.convert(value, option, None))  # NaN differs from itself
    return shown


def _expanded(word: str, several: bool) -> list[str]:
    """What other shells make of a path, and those of Windows leave to the program."""
    if os.path.lexists(word):
        return [str(word)]
    path = os.path.expandvars(os.path.expanduser(str(word)))
    # A single path may be an output, in whose name brackets are just brackets.
    matches = sorted(glob(path if several else path.replace("[", "[[]"), recursive=True))
    return matches if len(matches) == 1 or (matches and several) else [path]
