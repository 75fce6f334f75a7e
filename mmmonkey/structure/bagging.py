"""Bags matched with the tokens of one corpus."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import InputError, distrusting
from ..index import Contents
from .bagfile import Bags, listed_bags


class Bagging(NamedTuple):
    names: list[str]  # by number, from 1. A token in no bag has one to itself, with its own name
    numbers: Array  # each symbol's bag; 0 if it does not occur
    missing: list[str]  # words that the corpus lacks


def match_bags(contents: Contents, bags: Bags) -> Bagging:
    listed = listed_bags(bags)
    with distrusting(contents.name):
        codec, counts = contents.whole.codec, contents.symbol_counts()
        symbols = np.flatnonzero(counts)
        known = dict(zip(codec.names(symbols), symbols.tolist(), strict=True))
    number_of, numbers, missing = {"": 0}, np.zeros(len(counts), np.uint32), []
    for name, words, _ in listed:
        number = number_of.setdefault(name, len(number_of))
        for word in words:
            if symbol := known.get(word) or known.get(codec.rules.apply(word)):
                if numbers[symbol] not in (0, number):
                    other = list(number_of)[numbers[symbol]]
                    raise InputError(f"{word!r} is in two bags, {other} and {name}.")
                numbers[symbol] = number
                continue
            if codec.rules.unit == "word" and len(codec.encode(word)) != 1:
                raise InputError(
                    f"{word!r}, in the bag {name}, is not one word; put spaces between words."
                )
            missing.append(word)
    if listed and not numbers.any():
        raise InputError(f"{contents.name} has none of the words in the bags.")
    for word, symbol in known.items():
        if not numbers[symbol]:
            if word in number_of:
                raise InputError(
                    f"The bag {word} has the name of a token that is in no bag; rename the bag."
                )
            numbers[symbol] = number_of[word] = len(number_of)
    return Bagging(list(number_of), numbers, missing)


def shares_in_bags(counts: Array, numbers: Array) -> Array:
    """The chance of drawing each symbol from its bag."""
    return np.asarray(counts / np.bincount(numbers, counts)[numbers].clip(1))
