"""The monkey: text drawn from the corpus's true n-gram frequencies."""

import os
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from itertools import repeat

import numpy as np

from .arrays import Array, Symbols
from .contents import Contents
from .corpus.units import Query
from .errors import whole_number
from .index import Index, contents_of
from .kernel import counting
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
    order = contents.settings.order if order is None else whole_number("order", order, 1)
    length = whole_number("length", length, 0)
    if seed is None:
        seed = int.from_bytes(os.urandom(8))
    monkey = Monkey(contents.lookup.parts, whole_number("seed", seed, 0, 2**64 - 1))
    lead = array("I") if prompt is None else contents.codec.encode(prompt)
    context = _known_ending(contents, monkey, lead[max(len(lead) - order + 1, 0) :])

    def write(order: int) -> str | Array:
        text = context[:] if lead else _opening(contents, monkey, order)[:length]
        goal = len(context) + length
        while len(text) < goal:
            wanted = min(goal - len(text), TOKENS_PER_CALL)
            if monkey.write(text, order - 1, wanted) < wanted:
                break
        return contents.codec.passage(np.frombuffer(text, np.uint32)[len(context) :], prompt)

    return map(write, repeat(order, whole_number("count", count, 0)))


def _opening(contents: Contents, monkey: Monkey, order: int) -> Symbols:
    """A random n-gram; or, if there is none of this order, one of the longest."""
    length = min(order, contents.settings.longest_document)
    position = monkey.start(contents.document_starts, length)
    return array("I", contents.symbols_at(position, length).astype(np.uint32).tobytes())


def _known_ending(contents: Contents, monkey: Monkey, context: Symbols) -> Symbols:
    """A context that the corpus has, even a dead end; else its longest ending that goes on."""
    if counting.count(contents.lookup.parts, context):
        return context
    # An ending of an ending that goes on goes on too, so they can be bisected.
    start = bisect_left(range(len(context)), True, key=lambda i: monkey.can_continue(context[i:]))
    return context[start:]
