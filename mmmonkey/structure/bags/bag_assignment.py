"""Matching the words of some bags to the tokens of one corpus."""

from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...index import CorpusReader, Index, reader_of
from ...support.arrays import Array
from .bag_file import Bags, listed_bags


class BagAssignment(NamedTuple):
    names: list[str]  # indexed by bag, from 1. A token in no bag gets its own, named after it
    numbers: Array  # each symbol's bag; 0 if the symbol does not occur
    missing: list[str]  # words that the corpus lacks
    tokens: "CorpusTokens"


class CorpusTokens:
    """The corpus's tokens, looked up by their spelling in a file of bags."""

    def __init__(self, reader: CorpusReader) -> None:
        self._codec, self.counts = reader.codec, reader.symbol_counts()
        symbols = np.flatnonzero(self.counts)
        self.symbols = dict(zip(self._codec.names(symbols), symbols.tolist(), strict=True))

    def symbol(self, word: str) -> int:
        """Return a word's symbol, or 0 if the corpus lacks it."""
        rules = self._codec.rules
        symbol = self.symbols.get(word) or self.symbols.get(rules.apply(word), 0)
        if not symbol and rules.traits.is_prose and len(self._codec.encode(word)) != 1:
            raise InputError(f"{word!r} is not one word; put spaces between words.")
        return symbol

    def spaced(self, word: str) -> int:
        """Return the symbol of a tokenizer's token for a space plus the word, or 0."""
        if not self._codec.rules.traits.is_subword:
            return 0
        symbols = self._codec.encode(" " + word)
        return symbols[0] if len(symbols) == 1 and self.counts[symbols[0]] else 0


def missing_words(index: Index, bags: Bags) -> list[str]:
    return match_bags(reader_of(index), bags).missing


def match_bags(reader: CorpusReader, bags: Bags) -> BagAssignment:
    listed, tokens = listed_bags(bags), CorpusTokens(reader)
    number_of, numbers = {"": 0}, np.zeros(len(tokens.counts), np.uint32)
    members = []
    for bag in listed:
        members += [(word, number_of.setdefault(bag.bag, len(number_of))) for word in bag.words]
    for word, number in members:
        if symbol := tokens.symbol(word):
            if numbers[symbol] not in (0, number):
                names = list(number_of)
                raise InputError(
                    f"{word!r} is in two bags, {names[numbers[symbol]]} and {names[number]}."
                )
            numbers[symbol] = number
    # A word also covers its token with a leading space, unless that token is listed itself.
    if np.count_nonzero(numbers) < len(tokens.symbols):
        for word, number in members:
            if (symbol := tokens.spaced(word)) and not numbers[symbol]:
                numbers[symbol] = number
    missing = [word for word, _ in members if not (tokens.symbol(word) or tokens.spaced(word))]
    if listed and not numbers.any():
        raise InputError(f"{reader.name} has none of the words in the bags.")
    for word, symbol in tokens.symbols.items():
        if not numbers[symbol]:
            if word in number_of:
                raise InputError(
                    f"The bag {word} has the name of a token that is in no bag; rename the bag."
                )
            numbers[symbol] = number_of[word] = len(number_of)
    return BagAssignment(list(number_of), numbers, missing, tokens)


def with_bags_of_one(numbers: Array) -> Array:
    """Put each symbol that has no bag into a bag of its own. Symbol 0 keeps bag 0."""
    alone = np.arange(len(numbers)) + int(numbers.max())
    alone[0] = 0
    return np.where(numbers, numbers, alone)


def shares_in_bags(counts: Array, numbers: Array) -> Array:
    """Return each symbol's probability within its bag."""
    return np.asarray(counts / np.bincount(numbers, counts)[numbers].clip(1))
