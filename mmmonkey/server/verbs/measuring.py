"""The verbs that measure a corpus, and find its words and their classes."""

from typing import Annotated, Literal

from pydantic import Field

from ...answers.bags import bag_rows
from ...answers.chunk import chunk_rows, lexicon_rows
from ...answers.compare import comparison, comparison_rows
from ...answers.rows import Rows, as_text, rows_of
from ...index import Index
from ...measures.entropy import entropy_table
from ...statistics.symbol_samples import USUAL_SAMPLE
from ...structure.bags.compression import Cost, compression
from ...structure.bags.upwrite import downwrite
from ...structure.chunks import chunker as chunking
from ..corpora import Corpora
from .base import Bags, Many, Order, Queries, Sampled, Verb, Whole, parsed_queries


class Entropy(Verb):
    """Give the entropy at one order, or at a range of them."""

    order: Order | None = None
    min_order: Order = 1
    max_order: Order = 5
    estimate: bool = False
    seed: Whole = 0
    sample: Sampled = USUAL_SAMPLE

    def rows(self, index: Index) -> Rows:
        keywords = self.keywords("order")
        if self.order:
            keywords.update(min_order=self.order, max_order=self.order)
        table = entropy_table(index, **keywords)
        return rows_of(table.columns(), table)


class Compare(Verb):
    """Compare the n-grams of the index and of some others, or two orders in each."""

    others: list[str] = Field([], max_length=16, description="The names of further indexes.")
    order: Order | None = None
    orders: Annotated[list[Order], Field(max_length=16)] | None = None
    keyness: bool = False
    top: Many = 10

    def answer(self, corpora: Corpora) -> Rows:
        indexes = list(map(corpora.named, [self.index, *self.others]))
        return comparison_rows(comparison(indexes, **self.keywords("others")))


class Chunk(Verb):
    """Find the words in some texts, or in the corpus, without being told about spaces."""

    texts: Queries | None = None
    lexicon: bool = False
    method: Literal["lexicon", "entropy"] = "lexicon"
    order: Order | None = None
    threshold: float | None = None
    sample: Sampled = chunking.USUAL_SAMPLE
    seed: Whole = 0

    def rows(self, index: Index) -> Rows:
        chunker = chunking.Chunker(index, **self.keywords("texts", "lexicon"))
        return (lexicon_rows if self.lexicon else chunk_rows)(
            chunker, parsed_queries(index, self.texts)
        )


class FindingBags(Verb):
    count: Order | None = None
    method: Literal["exchange", "sequents"] = "exchange"
    seed: Whole = 0


class BagsOfWords(FindingBags):
    """Find classes of words that keep the same company."""

    def rows(self, index: Index) -> Rows:
        return bag_rows(index, **self.keywords())


class Compression(FindingBags):
    """Compare the bits that bags need for held-out text with those that word n-grams need."""

    texts: Queries | None = None
    bags: Bags | None = None
    max_order: Order = 5

    def rows(self, index: Index) -> Rows:
        table = compression(index, parsed_queries(index, self.texts), **self.keywords("texts"))
        return rows_of(Cost._fields, table)


class Downwrite(Verb):
    """Draw a word from each of the bags that a text names."""

    bags: Bags
    text: str
    seed: Whole | None = None

    def rows(self, index: Index) -> Rows:
        return Rows(["text"], [{"text": as_text(downwrite(index, **self.keywords()))}])
