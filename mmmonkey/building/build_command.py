"""Composing the `mmmonkey build` command that a message suggests for some inputs."""

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..messages import flag_of
from ..storage.collection import is_index_name


def build_command(inputs: Sequence[str], options: Mapping[str, Any]) -> str:
    return shlex.join(["mmmonkey", "build", *inputs, index_name(inputs[0]), *_flags(options)])


def index_name(path: str) -> str:
    name = "corpus" if path == "-" else Path(os.path.abspath(path)).name
    if is_index_name(name):
        return f"new-{name}"
    return f"{name.lstrip('.').partition('.')[0] or 'corpus'}.mmk"


def _flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        for each in value if isinstance(value, tuple) else [value]:
            yield from [flag_of(name)] + ([] if each is True else [str(each)])
