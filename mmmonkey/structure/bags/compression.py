"""Testing whether bags compress held-out text better than n-gram models of the words do."""

from array import array
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain
from typing import Annotated, NamedTuple

import numpy as np

from ...errors import InputError, UsageError
from ...index import CorpusReader, Index, reader_of
from ...messages import option
from ...models._predictor import Scorer
from ...models.kneser_ney import KneserNey
from ...statistics.symbol_samples import (
    USUAL_SAMPLE,
    as_documents,
    first_symbols,
    hold_out,
    index_of_symbols,
)
from ...support.arrays import Array
from ...support.table import Table
from ...support.threads import slices
from ...text.units import TextOrIds, bundles
from ...text.units.safe_cuts import is_long, pieces_of
from ...verbs.option import Kind, Option, Threads
from ...verbs.verb import AS_WORDS, verb
from .bag_assignment import match_bags, shares_in_bags, with_bags_of_one
from .bag_file import Bags
from .bag_model import bag_stream
from .bags import METHODS, Count, Method, Seed, find_numbers

BLOCK = 1 << 16  # tokens


class Cost(NamedTuple):
    """The bits per event under each model. An event is a known token or a document's end."""

    order: int
    bag_stream: float
    downwrite: float
    total: float
    word_model: float
    saving: float  # `word_model` minus `total`
    bags: int  # including one for each token that is in no bag
    events: int
    unknown: int


@verb("words.mmk --count 50", stand_in=AS_WORDS)
def compression(
    index: Index,
    texts: Annotated[
        Iterable[TextOrIds] | None,
        Option(
            "The held-out text.", "FILE", Kind.TEXTS, usual="a tenth of the corpus", argument=True
        ),
    ] = None,
    *,
    bags: Annotated[
        Bags | None, Option("The word classes.", "FILE", Kind.BAGS, usual="found automatically")
    ] = None,
    count: Count = None,
    method: Method = METHODS[0],
    seed: Seed = 0,
    max_order: Annotated[
        int,
        Option(
            "The order of the last row.",
            "N",
            least=1,
            most=100,
            noun="order",
            flags=("-n", "--max-order"),
        ),
    ] = 5,
    threads: Threads = None,
) -> Table[Cost]:
    """Compare the bits that bags and words need for held-out text.

    There is a row for each order. Unless bags are given, they are found in the text that is not
    held out.
    """
    reader, orders = reader_of(index), range(1, max_order + 1)
    if bags is not None and (count, method) != (None, METHODS[0]):
        raise UsageError(
            f"A count and a method are for finding bags, so they cannot go with {option('bags')}."
        )
    numbers = None if bags is None else match_bags(reader, bags).numbers
    with ExitStack() as stack:
        if texts is None:
            rest, held = hold_out(first_symbols(reader, USUAL_SAMPLE))
            if not (rest.any() and held.any()):
                raise InputError(f"{reader.name} is too short to hold any of it out.")
            index = stack.enter_context(index_of_symbols([rest], threads))
            reader, (tokens, bounds) = index.reader, as_documents(held)
            symbols = np.asarray(reader.codec.encode(tokens))
            if numbers is not None:  # the new index's ids are the old index's symbols
                each = np.arange(1, len(reader.symbol_counts()))
                numbers = numbers[np.append(0, reader.codec.sort_keys(each))]
        else:
            symbols, bounds = _encoded(reader, texts)
        if numbers is None:
            numbers = find_numbers(reader, count, method, seed, threads)
        return _costs(index, numbers, symbols, bounds, orders, threads)


def _encoded(reader: CorpusReader, texts: Iterable[TextOrIds]) -> tuple[Array, Array]:
    codec = reader.codec
    symbols, bounds = array("I"), array("q", [0])
    for text in map(codec.rules.as_document, chain.from_iterable(bundles(texts))):
        pieces = (text[piece] for piece in pieces_of(codec, text)) if is_long(text) else [text]
        for piece in pieces:
            symbols += codec.encode(piece)
        bounds.append(len(symbols))
    if not symbols:
        raise InputError("The held-out text is empty: there is not one token in it.")
    return np.asarray(symbols), np.unique(bounds)


def _costs(
    index: Index, numbers: Array, symbols: Array, bounds: Array, orders: range, threads: int | None
) -> Table[Cost]:
    counts = index.reader.symbol_counts()
    numbers = np.where(counts > 0, with_bags_of_one(numbers), 0)
    blocks = slices(len(symbols), BLOCK)
    held = np.zeros(len(counts), np.int64)
    for block in blocks:
        np.add.at(held, symbols[block], 1)
    unknown = int(held[counts == 0].sum())
    held[counts == 0] = 0
    events = len(symbols) - unknown + len(bounds) - 1

    def bits(corpus: Index, table: Array, order: int) -> float:
        """Return the held-out bits per event. `table` maps symbols to those of `corpus`."""
        scorer, total = Scorer(KneserNey(corpus, order, threads=threads).predictor()), 0.0
        for block in blocks:
            first, last = bounds.searchsorted([block.start, block.stop], "right")
            ends = bounds[first:last] - block.start
            chances, _ = scorer.take(table[symbols[block]], ends)
            total -= np.log2(chances[np.insert(counts[symbols[block]] > 0, ends, True)]).sum()
        return float(total) / events

    shares = shares_in_bags(counts, numbers)[held > 0]
    down = 0.0 - float((held[held > 0] * np.log2(shares)).sum()) / events
    same = np.arange(len(counts), dtype=np.uint32)
    table: Table[Cost] = Table()
    with bag_stream(index.reader, numbers, threads) as (stream, bag_symbols):
        for order in orders:
            up, plain = bits(stream, bag_symbols, order), bits(index, same, order)
            sizes = stream.reader.vocabulary, events, unknown
            table.append(Cost(order, up, down, up + down, plain, plain - up - down, *sizes))
    return table
