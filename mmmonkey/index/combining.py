"""Putting together what the parts answer."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from ..arrays import Array, Symbols
from ..corpus.units import Codec, Query
from ..kernel.concordance import merged_rows, stored_rows
from ..kernel.counting import count_many
from ..kernel.following import by_frequency
from ..kernel.matching import longest_matches
from ..results import Matches, Row
from .contents import Contents

ROWS_PER_READ = 1 << 12


def count_some(contents: Contents, queries: Sequence[Query] | Array) -> Array:
    counts = np.zeros(len(queries), np.int64)
    for member in contents.members:
        count_many(member.lookup.parts, *member.codec.encode_many(queries), counts)
    return counts


def merge_tokens(
    found: list[tuple[Codec, Array, Array]], context: Query
) -> tuple[list[str] | Array, Array]:
    """Each part's symbols and counts as one list of tokens, most frequent first."""
    keys = np.concatenate([codec.sort_keys(symbols) for codec, symbols, _ in found])
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    totals = np.zeros(len(firsts), np.int64)
    np.add.at(totals, places, np.concatenate([counts for _, _, counts in found]))
    firsts, totals = by_frequency(firsts, totals)
    tokens = [codec.tokens(symbols, context) for codec, symbols, _ in found]
    if isinstance(tokens[0], list):
        return list(map(list(chain(*tokens)).__getitem__, firsts.tolist())), totals
    return np.concatenate(tokens)[firsts], totals


def matches_of(contents: Contents, queries: list[Symbols]) -> Matches:
    """Of one text, given in each file's symbols."""
    each = map(longest_matches, (member.lookup.parts for member in contents.members), queries)
    lengths, counts = next(each)
    for other_lengths, other_counts in each:
        counts = counts * (lengths >= other_lengths) + other_counts * (other_lengths >= lengths)
        lengths = np.maximum(lengths, other_lengths)
    return Matches(lengths, counts)


def concordance_rows(contents: Contents, first: int, last: int) -> Iterator[Row]:
    codec, parts, order = contents.whole.codec, contents.whole.lookup, contents.order
    for start in range(first, last, ROWS_PER_READ):
        stop = min(start + ROWS_PER_READ, last)
        rows = (
            stored_rows(parts, start, stop)
            if len(parts) == 1
            else merged_rows(parts, order, start, stop)
        )
        for number, (part, row, count) in enumerate(rows, start + 1):
            yield Row(number, count, codec.text(parts.symbols(part, row, order)))
