"""The monkey: text drawn from the corpus's true n-gram frequencies."""

import os
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from itertools import repeat

import numpy as np

from .arrays import Array, Symbols
from .corpus.units import Query
from .errors import whole_number
from .index import Index, contents_of
from .kernel.monkey import Monkey

TOKENS_PER_CALL = 1 << 12  # Ctrl-C is heard between calls


def sample(
    index: Index,
    order: int | None = None,
    length: int = 200,
    *,
    prompt: Query | None = None,
    seed: int | None = None,
) -> str | Array:
    """The prompt, then up to `length` tokens, each drawn from what follows the `order` - 1 before.

    Without a prompt it starts from a random n-gram. It stops early at a context that nothing
    follows. The order defaults to the one that the index was built with.
    """
    return next(samples(index, order, length, count=1, prompt=prompt, seed=seed))


def samples(
    index: Index,
    order: int | None = None,
    length: int = 200,
    *,
    count: int,
    prompt: Query | None = None,
    seed: int | None = None,
) -> Iterator[str | Array]:
    """`count` samples from one seed. The first is the one that `sample` gives."""
    contents = contents_of(index)
    order = contents.order if order is None else whole_number("order", order, 1)
    length = whole_number("length", length, 0)
    if seed is None:
        seed = int.from_bytes(os.urandom(8))
    codec = contents.whole.codec
    monkey = Monkey(contents.whole.lookup, whole_number("seed", seed, 0, 2**64 - 1))
    lead = array("I") if prompt is None else codec.encode(prompt)
    context = _known_ending(monkey, lead[max(len(lead) - order + 1, 0) :])
    # Where no document has an n-gram of this order, start from one of the longest that there are.
    opening = min(order, contents.longest_document)

    def write(order: int) -> str | Array:
        text = context[:] if lead else monkey.opening(opening, min(opening, length))
        goal = len(context) + length
        while len(text) < goal:
            wanted = min(goal - len(text), TOKENS_PER_CALL)
            if monkey.write(text, order - 1, wanted) < wanted:
                break
        return codec.passage(np.frombuffer(text, np.uint32)[len(context) :], prompt)

    return map(write, repeat(order, whole_number("count", count, 0)))


def _known_ending(monkey: Monkey, context: Symbols) -> Symbols:
    """A context that the corpus has, even a dead end; else its longest ending that goes on."""
    if monkey.knows(context):
        return context
    # An ending of an ending that goes on goes on too, so they can be bisected.
    start = bisect_left(range(len(context)), True, key=lambda i: monkey.can_continue(context[i:]))
    return context[start:]
