"""The entropy of many texts, in one table."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Annotated, Any, NamedTuple, Unpack

from ..building.options import IndexingOptions
from ..index import CorpusReader
from ..statistics.ngram_entropy import checked_orders, entropy_rows
from ..statistics.symbol_samples import (
    LARGEST_SERVED,
    USUAL_SAMPLE,
    first_symbols,
    index_of_symbols,
)
from ..support.table import Table
from ..verbs.option import Option, Scheduler, Threads, seed_option
from ..verbs.signature import checked
from .measured_text import SOURCES, MeasuredText, TextSources, opened, paths_of
from .order_range import MaxOrder, MinOrder


class TextEntropy(NamedTuple):
    """One text's entropy at one order. It extends `Entropy`; fields not asked for are None."""

    source: str
    order: int
    conditional: float
    block: float
    difference: float
    ngrams: int
    distinct: int
    singletons: int
    singleton_share: float
    undersampled: bool
    h0: float
    tokens: int
    rules: str  # the text rules by which it was tokenised
    miller_madow: float | None = None
    chao_shen: float | None = None
    held_out: float | None = None  # a cross-entropy
    shuffled: float | None = None  # `conditional`, with the tokens in a random order
    rate: float | None = None  # the entropy rate, from match lengths; the same at every order
    sample_tokens: int | None = None  # the sample size for the three fields above


@checked
def entropy_table(
    sources: Annotated[TextSources, SOURCES],
    max_order: MaxOrder = 5,
    *,
    min_order: MinOrder = 1,
    equal_length: Annotated[bool, Option("Cut every text to the length of the shortest.")] = False,
    estimate: Annotated[
        bool, Option("Add estimates that correct for the size of the text.")
    ] = False,
    baseline: bool = False,
    seed: Annotated[int, seed_option("shuffled baseline")] = 0,
    sample: Annotated[
        int,
        Option(
            "The number of tokens for the shuffled, held-out and rate estimates.",
            "TOKENS",
            least=1,
            limit=LARGEST_SERVED,
        ),
    ] = USUAL_SAMPLE,
    threads: Threads = None,
    scheduler: Scheduler = None,
    **options: Unpack[IndexingOptions],
) -> Table[TextEntropy]:
    """Return a table of entropies, with a row for each source and order.

    A source is an index, or text to be indexed with the options of `build`. `equal_length`
    truncates all texts to the shortest. `baseline` adds `shuffled`, and `estimate` adds every
    estimate. Those that need a second index use only the first `sample` tokens.
    """
    first, last = checked_orders(min_order, max_order)

    def rows(text: MeasuredText, reader: CorpusReader) -> Iterator[TextEntropy]:
        # The scheduler's workers cannot see a temporary index.
        shared = scheduler if text.stored and reader is text.index.reader else None
        found = entropy_rows(reader, first, last, threads, shared, estimate)
        more: list[dict[str, Any]] = [{} for _ in found]
        if estimate or baseline:
            more = _sampled(reader, first, last, estimate, seed, sample, threads)
        rules = text.index.reader.rules.describe()
        for (row, estimates), others in zip(found, more, strict=True):
            fields = row._asdict() | estimates | others
            yield TextEntropy(source=text.name, tokens=reader.tokens, rules=rules, **fields)

    with opened(sources, threads, options) as texts:
        table: Table[TextEntropy] = Table([], paths_of(texts))
        shortest = min(text.index.reader.tokens for text in texts)
        for text in texts:
            with ExitStack() as stack:
                reader = text.index.reader
                if equal_length and reader.tokens > shortest:
                    cut = index_of_symbols(reader.symbol_blocks(shortest), threads)
                    reader = stack.enter_context(cut).reader
                table += rows(text, reader)
    return table


def _sampled(
    reader: CorpusReader,
    first: int,
    last: int,
    estimate: bool,
    seed: int,
    sample: int,
    threads: int | None,
) -> list[dict[str, Any]]:
    from .estimates import held_out_bits, match_rate, shuffled_profile

    symbols = first_symbols(reader, sample)
    figures: list[dict[str, Any]] = [
        {"shuffled": row.conditional, "sample_tokens": min(sample, reader.tokens)}
        for row in shuffled_profile(symbols, first, last, seed, threads)
    ]
    if estimate:
        rate = match_rate(symbols, threads)
        for row, bits in zip(figures, held_out_bits(symbols, first, last, threads), strict=True):
            row |= {"held_out": bits, "rate": rate}
    return figures
