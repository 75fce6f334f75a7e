"""The custom click parameters and types that the commands use."""

import os
import re
from collections.abc import Mapping
from glob import glob
from math import inf
from typing import Any

import click

from ..support.system.process import WINDOWS


class SingleOption(click.Option):
    """Refuses two different values, where click would silently keep the last."""

    def add_to_parser(self, parser: Any, ctx: click.Context) -> None:
        parser.add_option(obj=self, opts=self.opts, dest=self.name, action="append")

    def handle_parse_result(
        self, ctx: click.Context, opts: Mapping[str, Any], args: list[str]
    ) -> tuple[Any, list[str]]:
        if not isinstance(values := opts.get(name := str(self.name)), list):
            return super().handle_parse_result(ctx, opts, args)
        for value in () if ctx.resilient_parsing else values[1:]:
            if self._meaning(value) != self._meaning(values[0]):
                flag = max(self.opts, key=len)
                raise click.UsageError(f"Give {flag} {values[0]} or {flag} {value}, not both.", ctx)
        return super().handle_parse_result(ctx, {**opts, name: values[-1]}, args)

    def _meaning(self, value: str) -> str:
        """Normalise a value, so that `0.5` agrees with `.50`."""
        is_number = self.type in (click.INT, click.FLOAT)
        return repr(self.type.convert(value, self, None)) if is_number else value


class Paths(click.Argument):
    """Any number of paths. On Windows, a glob among them expands to all its matches."""

    def type_cast_value(self, ctx: click.Context, value: Any) -> Any:
        paths = [path for word in value or () for path in _expanded(word, several=True)]
        return super().type_cast_value(ctx, paths)


class OnePath(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(_expanded(value)[0], param, ctx)


class IndexPaths(click.Path):
    """A file, a folder, or several separated by commas. A shell completes it as a path."""

    def convert(self, value: Any, param: object, ctx: object) -> Any:
        [path] = _expanded(value)
        return [path] if os.path.exists(path) else list(filter(None, path.split(",")))


def as_typed(text: str) -> str:
    """Decode as UTF-8 the bytes of an argument that Python left undecoded in an ASCII locale."""
    return text.encode(errors="surrogateescape").decode(errors="surrogateescape")


def any_order(text: str) -> float:
    if text.lower() in ("inf", "infinity", "∞"):
        return inf
    if not re.fullmatch(r"\s*-?[0-9]+\s*", text):
        raise ValueError(f"{text!r} is not a whole number, or inf.")
    return int(text)


def _expanded(word: str, several: bool = False) -> list[str]:
    """On Windows, expand variables, `~` and globs in a path, as other systems' shells do."""
    if not WINDOWS or os.path.lexists(word):
        return [word]
    path = os.path.expandvars(os.path.expanduser(word))
    # A single path may be an output, so brackets in its name are taken literally.
    matches = sorted(glob(path if several else path.replace("[", "[[]"), recursive=True))
    return matches if len(matches) == 1 or (matches and several) else [path]
