#!/usr/bin/env python3
"""Works Mike Alder's three exercises on a children's primer, and prints the answers as Markdown.

    tools/exercises.py primer.txt --plot emergence.png

It needs mmmonkey with its `scipy` and `plot` extras.
"""

import argparse
import re
import tempfile
from collections.abc import Iterable, Sequence
from itertools import count
from math import log2
from pathlib import Path
from statistics import mean
from typing import Any

from grammar import PATTERN, Grammar

import mmmonkey

METHODS = {"sequents": "the exercise's method", "exchange": "exchange clustering"}
SIZES = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000)  # sentences
SCRATCH = tempfile.TemporaryDirectory()
PATHS = (Path(SCRATCH.name, f"{number}.mmk") for number in count())


def index_of(texts: Iterable[str], **options: Any) -> mmmonkey.Index:
    mmmonkey.build_from(texts, path := next(PATHS), lowercase=True, **options)
    return mmmonkey.open(path)


def sentences_of(text: str) -> list[str]:
    """Without Project Gutenberg's notices, if the text has them."""
    text = re.sub(r"(?s)\A.*?\*\*\* ?START OF[^\n]*|\*\*\* ?END OF.*", "", text)
    pieces = re.split(r"\n\s*\n|(?<=[.?!])\s|(?<=[.?!][\"”])\s", text)
    return [" ".join(piece.split()) for piece in pieces if piece.strip()]


def print_table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print()
    for row in heading, ["---"] * len(heading), *rows:
        print("|", " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in row), "|")
    print()


def print_costs(costs: Iterable[mmmonkey.Cost]) -> None:
    heading = ["Order", "Bag stream", "DownWrite", "Sum", "Word n-grams", "Bags save"]
    print_table(heading, (cost[:6] for cost in costs))


def exercise_1(learnt: list[str], held: list[str], bags: Path) -> None:
    print("# Exercise 1\n\nTrigram models with fallback, in bits a token:")
    indexes = {"Letters": index_of(learnt), "Words": index_of(learnt, unit="word")}
    scores = {name: mmmonkey.Fallback(index, 3).score(held) for name, index in indexes.items()}
    print_table(
        ["Tokens", "Different", "On its own text", "On unseen text"],
        (
            (name, indexes[name].info.vocabulary, score.corpus_entropy, score.bits_per_token)
            for name, score in scores.items()
        ),
    )
    print("Chunking the letters, with spaces and punctuation taken out:")
    plain = [" ".join(re.findall(r"[^\W_]+", text.replace("'", ""))) for text in learnt]
    letters, example = index_of(plain, spaces="drop"), sorted(plain, key=len)[len(plain) * 4 // 5]
    chunkers = {method: mmmonkey.Chunker(letters, method) for method in ("entropy", "lexicon")}
    print_table(
        ["Method", "Token F", "Example"],
        (
            (method, chunker.score(plain)[0].f, " ".join(next(chunker.chunk([example]))))
            for method, chunker in chunkers.items()
        ),
    )
    print(f"With the bags of {bags.name}, on unseen text:")
    print_costs(mmmonkey.compression(indexes["Words"], held, bags=bags, max_order=3))


def exercise_2(trials: int, plot: Path | None) -> None:
    def emerged(method: str, size: int, seed: int) -> float:
        """How well the best bags match the nouns and the verbs: F, over the words that occur."""
        grammar = Grammar(seed=seed)
        index = index_of(grammar.sentences(size), unit="word")
        found = [set(bag.words) for bag in mmmonkey.bags(index, method=method, seed=seed)]
        classes = [set(filter(index.count, grammar.bags[name])) for name in ("NOUN", "VERB")]
        return mean(
            max((2 * len(true & bag) / (len(true) + len(bag)) for bag in found), default=0.0)
            for true in classes
        )

    print(f"# Exercise 2\n\nSentences of the form {PATTERN}. F for nouns and verbs:")
    curves = {
        name: [mean(emerged(method, size, seed) for seed in range(trials)) for size in SIZES]
        for method, name in METHODS.items()
    }
    print_table(["Sentences", *map(str, SIZES)], ([name, *curve] for name, curve in curves.items()))
    if plot:
        draw(curves, trials, plot)

    grammar = Grammar()
    weights = [grammar.weights(bag) for bag in PATTERN.split()]
    truth = sum(w / sum(each) * log2(sum(each) / w) for each in weights for w in each)
    print(f"From 1,000 sentences; the grammar's own entropy is {truth / (len(weights) + 1):.2f}:")
    index, held = index_of(grammar.sentences(1000), unit="word"), grammar.sentences(5000)
    print_costs(mmmonkey.compression(index, held, method="sequents", max_order=3))


def draw(curves: dict[str, list[float]], trials: int, path: Path) -> None:
    from matplotlib.figure import Figure

    axes = Figure((6.5, 3.4), layout="constrained").subplots()
    for (name, curve), marker, colour in zip(
        curves.items(), "so", ["#D55E00", "#0072B2"], strict=True
    ):
        axes.semilogx(SIZES, curve, marker=marker, color=colour, label=name, clip_on=False)
    axes.set(
        xlabel="Sentences",
        ylabel=f"F for nouns and verbs\n(mean of {trials} grammars)",
        ylim=(0, 1),
    )
    axes.set_xticks(SIZES, [f"{size:,}" for size in SIZES])
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    axes.figure.savefig(path, dpi=130)


def exercise_3(learnt: list[str], held: list[str]) -> None:
    index = index_of(learnt, unit="word")
    bags = mmmonkey.bags(index)
    print(f"# Exercise 3\n\nExchange clustering finds {len(bags)} bags:\n")
    for bag in bags:
        print(f"    {bag.bag}: {' '.join(bag.words[:12])}")
    print_costs(mmmonkey.compression(index, held, bags=bags))
    model = mmmonkey.BagModel(index, bags, 3)
    written = mmmonkey.samples(index, model=model, whole=True, count=50, seed=0)
    print("The bag model writes sentences that the primer lacks:\n")
    for text in [text for text in written if not index.count(text) and 20 < len(text) < 60][:3]:
        print(f"    {text}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Works the three exercises on a primer.")
    parser.add_argument("primers", nargs="+", type=Path, metavar="PRIMER")
    parser.add_argument("--encoding", default="utf-8-sig")
    parser.add_argument("--bags", type=Path, default=Path(__file__).with_name("primer-bags.txt"))
    parser.add_argument("--plot", type=Path, metavar="FILE")
    parser.add_argument("--trials", type=int, default=10, help="grammars for each point")
    options = parser.parse_args()
    if options.trials < 1:
        parser.error("--trials must be at least 1.")
    try:
        texts = [path.read_text(options.encoding) for path in options.primers]
        learnt = [sentence for text in texts for sentence in sentences_of(text)]
        held = learnt[9::10]
        del learnt[9::10]
        exercise_1(learnt, held, options.bags)
        exercise_2(options.trials, options.plot)
        exercise_3(learnt, held)
    except UnicodeError:
        parser.exit(1, f"A primer is not {options.encoding} text; name its --encoding.\n")
    except (mmmonkey.Error, OSError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
