"""Validation of the arguments that callers pass in."""

import operator
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sized
from importlib import import_module
from math import isfinite
from numbers import Real
from typing import Any, SupportsIndex, TypeGuard, TypeVar, cast

import numpy as np

from ..errors import MissingExtraError, UsageError, WrongTypeError
from ..messages import option
from .arrays import Array
from .failures import first_line

PathLike = str | os.PathLike[str]
Each = TypeVar("Each")
LONGEST_NAME, LONGEST_PATH = 255, 4096


def whole_number(name: str, value: object, least: int, most: int = 2**62) -> int:
    if type(value) is int and least <= value <= most:
        return value
    try:
        number = operator.index(cast(SupportsIndex, value))
    except TypeError:
        number = None
    if number is None or isinstance(value, bool):
        raise WrongTypeError(f"The {name} must be a whole number, not {value!r}.")
    if not least <= number <= most:
        limit = f"at least {least}" if number < least else f"at most {most}"
        raise UsageError(f"The {name} must be {limit}, not {number}.")
    return number


def checked_seed(seed: object) -> int:
    return whole_number("seed", seed, 0, 2**64 - 1)


def real_number(name: str, value: object) -> float:
    if isinstance(value, (float, int, Real)) and not isinstance(value, bool):
        try:
            if isfinite(value):
                return float(value)
        except OverflowError:
            raise UsageError(f"The {name} is too large.") from None
    raise WrongTypeError(f"The {name} must be a finite number, not {value!r}.")


def true_or_false(name: str, value: object) -> None:
    if getattr(value, "ndim", 0) or value not in (True, False):  # an array has no truth value
        raise WrongTypeError(f"The {name} option must be True or False.")


def is_given(value: Each | None) -> TypeGuard[Each]:
    """Return `bool(value)`, for an option that may be an array, which counts if not empty."""
    return bool(len(cast(Sized, value)) if getattr(value, "ndim", 0) else value)


def one_of(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise UsageError(f"The {name} must be one of {', '.join(choices)}, not {value!r}.")


def several(name: str, value: Iterable[Each]) -> Iterable[Each]:
    """Return `value` if it is a collection of items, or else raise WrongTypeError.

    Strings and tables are refused, since iterating over them yields letters or column names.
    """
    has_columns = isinstance(value, Mapping) and any(map(_is_list, value.values()))
    if has_columns or hasattr(type(value), "columns"):
        raise WrongTypeError(
            f"Expected a list of {name}, not a {type(value).__name__}; choose one of its columns"
            " or splits, or give its rows."
        )
    if not _is_list(value):
        raise WrongTypeError(f"Expected a list of {name}; put a single one in [ ].")
    return value


def as_batch(name: str, value: Any) -> list[Any] | Array:
    """Return a batch of queries as a list, or as the rows of an array. Tensors become arrays."""
    if is_tensor(value):
        return as_array(value)
    listed = several(name, value)
    if isinstance(listed, np.ndarray):
        return listed
    listed = list(listed)
    if listed and isinstance(listed[0], (int, np.integer)):
        raise WrongTypeError(f"Expected a list of {name}, not of ids; put a single one in [ ].")
    return list(map(as_array, listed)) if listed and is_tensor(listed[0]) else listed


def is_tensor(value: object) -> bool:
    return hasattr(type(value), "__dlpack__") and not isinstance(value, np.ndarray)


def as_array(value: Any) -> Array:
    try:
        return np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as error:
        raise WrongTypeError(
            f"Expected ids in an array, or in a tensor on the CPU ({first_line(error)})."
        ) from error


def _is_list(value: object) -> bool:
    return np.iterable(value) and not isinstance(value, (str, bytes))


def as_path(value: object) -> str:
    if not isinstance(value, (str, os.PathLike)):
        raise WrongTypeError(f"Expected a path, not {type(value).__name__}.")
    path = os.fsdecode(value)
    if not path or "\0" in path:
        raise UsageError(f"{path!r} is not a path.")
    if len(path) > LONGEST_PATH or max(map(len, re.split(r"[/\\]", path))) > LONGEST_NAME:
        raise UsageError(f"{path[:40]!r}... is too long for a path; save a text in a file first.")
    return path


def as_paths(value: object) -> list[str]:
    """Return a list of checked paths, given either one path or several."""
    are_many = isinstance(value, Iterable) and not isinstance(value, (str, bytes))
    return list(map(as_path, cast(Iterable[object], value) if are_many else [value]))


def import_extra(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"This needs the package {module.partition('.')[0]}; install mmmonkey with its"
            f" `{extra}` extra, as in `pip install '.[{extra}]'`."
        ) from error


def positive_share(name: str, value: Any) -> float:
    """Check an option that takes a share above 0 and up to 1."""
    if not 0 < real_number("share", value) <= 1:
        raise UsageError(f"{option(name)} takes a share above 0 and up to 1, not {value}.")
    return float(value)
