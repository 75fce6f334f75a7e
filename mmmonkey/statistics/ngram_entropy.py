"""Entropy at any order, treating the corpus as the whole population."""

from itertools import pairwise
from math import log, log2, nan
from typing import Any, NamedTuple

import numpy as np

from ..errors import UsageError
from ..index import CorpusReader, Index, reader_of
from ..index.scans.ngram_sizes import OrderSizes, Sizes, tally_orders
from ..support.argument_checks import whole_number
from ..support.table import Table
from ..support.threads import thread_count
from .symbol_samples import index_of_symbols

# By Good-Turing, the share of singletons is the probability that the next n-gram is unseen.
UNDERSAMPLED = 0.1
WIDTH, ESTIMATE_WIDTH = 256, 4096  # counts below these are tallied one by one
CELLS_PER_PASS = 1 << 19
MOST_ORDER = 2**60
MOST_ORDERS = 1_000_000


class Entropy(NamedTuple):
    """The entropy of a corpus at one order, in bits, with the counts of its n-grams."""

    order: int
    conditional: float  # the entropy of a token given the previous order - 1 tokens
    block: float  # the entropy of the distribution of n-grams
    difference: float  # `block`, minus `block` at the previous order
    ngrams: int
    distinct: int
    singletons: int
    singleton_share: float  # `singletons` / `ngrams`
    undersampled: bool  # the figures reflect this text's size more than its language
    h0: float  # log2 of the vocabulary size


def entropy(
    index: Index,
    order: int | None = None,
    *,
    threads: int | None = None,
    scheduler: str | None = None,
) -> Entropy:
    """Compute the entropy at one order, by default the index's, in one pass over the LCP array."""
    order = reader_of(index).order if order is None else order
    return entropy_profile(index, order, min_order=order, threads=threads, scheduler=scheduler)[0]


def entropy_profile(
    index: Index,
    max_order: int,
    *,
    min_order: int = 1,
    threads: int | None = None,
    scheduler: str | None = None,
) -> Table[Entropy]:
    """Compute the entropy at each order of a range, in about the time that one order takes."""
    rows = entropy_rows(reader_of(index), *checked_orders(min_order, max_order), threads, scheduler)
    return Table(row for row, _ in rows)


def checked_orders(min_order: int, max_order: int) -> tuple[int, int]:
    first = whole_number("order", min_order, 1, MOST_ORDER)
    last = whole_number("last order", max_order, first, MOST_ORDER)
    if last - first >= MOST_ORDERS:
        raise UsageError(f"One call gives at most {MOST_ORDERS:,} orders.")
    return first, last


def entropy_rows(
    reader: CorpusReader,
    first: int,
    last: int,
    threads: int | None,
    scheduler: str | None = None,
    estimate: bool = False,
) -> list[tuple[Entropy, dict[str, Any]]]:
    """Return a row per order, paired with its Miller-Madow and Chao-Shen values if `estimate`."""
    if reader.is_compact:  # it has no LCP array, and sorting again is the quickest way to get one
        symbols = reader.symbol_blocks(threads=thread_count(threads))
        with index_of_symbols(symbols, threads) as expanded:
            return entropy_rows(expanded.reader, first, last, threads, None, estimate)
    width, rows = ESTIMATE_WIDTH if estimate else WIDTH, []
    for start in range(first, last + 1, step := CELLS_PER_PASS // width):
        stop = min(start + step - 1, last)
        tallies = tally_orders(reader, max(start - 1, 1), stop, width, threads, scheduler)
        pairs = pairwise([_order_zero(tallies[0].total), *tallies] if start == 1 else tallies)
        for order, (before, tally) in enumerate(pairs, start):
            row = _entropy(order, before, tally, log2(reader.vocabulary))
            rows.append((row, _estimates(row, before, tally) if estimate else {}))
    return rows


def _order_zero(tokens: int) -> OrderSizes:
    """Return the sizes at order 0, where the one empty context precedes every token."""
    sizes = Sizes(np.zeros(0, np.int64), 1, tokens, tokens * log2(tokens))
    return OrderSizes(tokens, sizes, sizes)


def _distinct(sizes: Sizes, total: int) -> int:
    return sizes.repeated + total - sizes.total


def _block(tally: OrderSizes) -> float:
    varied = _distinct(tally.ngrams, tally.total) > 1
    return log2(tally.total) - tally.ngrams.weight / tally.total if varied else 0.0


def _entropy(order: int, before: OrderSizes, tally: OrderSizes, h0: float) -> Entropy:
    total, block, distinct = tally.total, _block(tally), _distinct(tally.ngrams, tally.total)
    singletons = total - tally.ngrams.total
    freed = before.as_contexts.weight - tally.ngrams.weight
    conditional = block if order == 1 else max(freed / total, 0.0) if distinct > 1 else 0.0
    share = singletons / total if total else 0.0
    figures = conditional, block, block - _block(before), total, distinct, singletons, share
    return Entropy(order, *figures, undersampled=share > UNDERSAMPLED or not total, h0=h0)


def _estimates(row: Entropy, before: OrderSizes, tally: OrderSizes) -> dict[str, float]:
    """Estimate the conditional entropy, as that of the n-grams minus that of their contexts."""
    total, contexts = row.ngrams, before.as_contexts
    if not total:
        return {"miller_madow": nan, "chao_shen": nan}
    unseen = (row.distinct - _distinct(contexts, total)) / (2 * total * log(2))
    return {
        "miller_madow": row.conditional + unseen,
        "chao_shen": _chao_shen(tally.ngrams, total) - _chao_shen(contexts, total),
    }


def _chao_shen(sizes: Sizes, total: int) -> float:
    """Return the Chao-Shen entropy, which corrects for coverage and for unseen n-grams."""
    singletons = total - sizes.total
    scale = (1 - min(singletons, total - 1) / total) / total
    kinds, counts = np.append(singletons, sizes.small), np.append(1, sizes.counts)
    shares = counts[kinds > 0] * scale
    with np.errstate(divide="ignore"):
        seen = -np.expm1(total * np.log1p(-np.minimum(shares, 1)))
    small = (kinds[kinds > 0] * shares * np.log2(shares) / seen).sum()
    # Frequent n-grams could not have been missed, so they need no correction for that.
    return 0.0 - float(small) - scale * (sizes.large_weight + sizes.large_total * log2(scale))
