"""The flags that choose a model, and a file of bags."""

import re
from collections.abc import Callable
from math import inf
from typing import TYPE_CHECKING

import click

from ..index import Index
from .output import Command, clip, some, tell

if TYPE_CHECKING:
    from ..structure.bags.bag_file import Bag


def _order(text: str) -> float:
    if text.lower() in ("inf", "infinity", "∞"):
        return inf
    if not re.fullmatch(r"\s*-?[0-9]+\s*", text):
        raise ValueError(f"{text!r} is not a whole number, or inf.")
    return int(text)


def model_options(usual: str) -> Callable[[Command], Command]:
    model = click.option(
        "--model",
        type=click.Choice(["kneser-ney", "fallback", "infinity", "bags"]),
        help=f"[default: {usual}]",
    )
    order = click.option(
        "-n",
        "--order",
        type=_order,
        metavar="N",
        help="The n of n-gram, or inf.  [default: the index's]",
    )
    bags = click.option(
        "--bags", type=click.Path(), metavar="FILE", help="For the bag model.  [default: find them]"
    )
    return lambda command: model(order(bags(command)))


def bags_of(index: Index, file: str) -> "list[Bag]":
    from ..structure.bags.bag_assignment import missing_words
    from ..structure.bags.bag_file import read_bags

    bags = read_bags(file)
    if missing := missing_words(index, bags):
        tell(f"The corpus lacks {some(len(missing), 'word')} of {file}: {clip(' '.join(missing))}")
    return bags


def bags_for(index: Index, model: str | None, file: str | None) -> "list[Bag] | str | None":
    """A file that does not suit the model goes on unread, for the library to refuse."""
    if file is None:
        return None
    return bags_of(index, file) if model in (None, "bags") else file
