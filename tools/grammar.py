#!/usr/bin/env python3
"""Writes sentences from a made-up bag grammar, a sentence a line.

tools/grammar.py 1000 --bags true-bags.txt > sentences.txt
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

PATTERN = "ARTICLE ADJECTIVE NOUN VERB ARTICLE NOUN STOP"
SIZES = {"ARTICLE": 3}  # other bags have `size` words
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


class Grammar:
    """A sentence follows one of the patterns. A bag's r-th word has a weight of 1 / r^`skew`."""

    def __init__(
        self, patterns: Sequence[str] = (PATTERN,), size: int = 20, skew: float = 1, seed: int = 0
    ) -> None:
        self._chance, self._skew = random.Random(seed), skew
        self._patterns = [pattern.split() for pattern in patterns]
        words = [first + second for first in SYLLABLES for second in SYLLABLES]
        self._chance.shuffle(words)
        self.bags = {
            name: ["."] if name == "STOP" else [words.pop() for _ in range(SIZES.get(name, size))]
            for name in dict.fromkeys(" ".join(patterns).split())
        }

    def weights(self, bag: str) -> list[float]:
        return [rank**-self._skew for rank in range(1, len(self.bags[bag]) + 1)]

    def sentences(self, count: int) -> list[str]:
        return [
            " ".join(self._chance.choices(self.bags[bag], self.weights(bag))[0] for bag in pattern)
            for pattern in self._chance.choices(self._patterns, k=count)
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes sentences from a made-up bag grammar.")
    parser.add_argument("sentences", type=int)
    parser.add_argument("--pattern", action="append", help=f"one or more; default: {PATTERN}")
    parser.add_argument("--size", type=int, default=20, choices=range(1, 101), metavar="WORDS")
    parser.add_argument("--skew", type=float, default=1, help="0 for even frequencies")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--bags", type=Path, metavar="FILE", help="a new file for the true bags")
    options = parser.parse_args()
    if options.bags and options.bags.exists():
        parser.error(f"{options.bags} exists, so it is left alone.")
    grammar = Grammar(options.pattern or [PATTERN], options.size, options.skew, options.seed)
    if options.bags:
        with options.bags.open("x", encoding="utf-8") as file:
            file.writelines(f"{name}: {' '.join(words)}\n" for name, words in grammar.bags.items())
    print(*grammar.sentences(options.sentences), sep="\n")


if __name__ == "__main__":
    main()
