"""DownWrite: replacing the names of bags with words drawn from them."""

import random
from typing import Annotated, Any

import numpy as np

from ...errors import UsageError, WrongTypeError
from ...index import Index, reader_of
from ...support.arrays import Array, end_to_end
from ...verbs.answer import Answer
from ...verbs.cells import as_text
from ...verbs.option import Option, seed_option
from ...verbs.signature import checked
from ...verbs.verb import AS_WORDS, verb
from .bag_assignment import match_bags
from .bag_file import BAGS, Bags


@checked
def downwrite(
    index: Index,
    bags: Annotated[Bags, BAGS],
    text: Annotated[
        str, Option("The names of bags, with spaces between them.", "TEXT", argument=True)
    ],
    *,
    seed: Annotated[int | None, seed_option("words")] = None,
) -> str | Array:
    """Replace each bag's name in the text with one of its words, drawn by frequency."""
    reader = reader_of(index)
    if not isinstance(text, str):
        raise WrongTypeError("Expected a text of bags' names, with spaces between.")
    chance = random.Random(seed)
    names, numbers, _, tokens = match_bags(reader, bags)
    number_of = {name: number for number, name in enumerate(names)}
    # The occurrences of all tokens are numbered bag by bag, and one of them is drawn.
    order = np.argsort(numbers, kind="stable")
    before = np.append(0, tokens.counts[order].cumsum())
    bounds = before[numbers[order].searchsorted(np.arange(len(names) + 1))].tolist()

    def symbol_for(word: str) -> int:
        number = number_of.get(word, 0)  # bag 0 has no occurrences
        start, stop = bounds[number], bounds[number + 1]
        if start < stop:
            drawn = start + int(chance.random() * (stop - start))
            return int(order[before.searchsorted(drawn, "right") - 1])
        if symbol := tokens.spaced(word) or tokens.symbol(word):
            return symbol
        raise UsageError(f"{word!r} is not a bag or a token that the corpus has.")

    symbols = np.array(list(map(symbol_for, text.split())), np.uint32)
    return end_to_end(reader.codec.passages([symbols], None))


@verb('words.mmk bags.txt "B3 B7 B1 B2"', extends=downwrite, stand_in=AS_WORDS, formats=())
def answer(**options: Any) -> Answer:
    """Draw a word from each of the bags that a text names."""
    text = as_text(downwrite(**options))
    return Answer.of(["text"], [[text]], text=text)
