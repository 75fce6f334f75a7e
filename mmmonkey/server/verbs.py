"""For each verb: the keywords that a request may have, and the rows that answer it."""

from math import inf
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from ..answers.bags import bag_rows
from ..answers.chunk import chunk_rows, lexicon_rows
from ..answers.collocates import collocate_rows
from ..answers.compare import comparison, comparison_rows
from ..answers.count import count_rows
from ..answers.document import document_row
from ..answers.documents import document_rows
from ..answers.find import hit_rows
from ..answers.next import next_rows
from ..answers.ngrams import ngram_rows
from ..answers.overlap import item_rows
from ..answers.queries import parse_query
from ..answers.repeats import repeat_rows
from ..answers.rows import Blocks, Rows, as_text, rows_of
from ..answers.sample import sample_rows
from ..answers.score import score_rows
from ..generation.choosing import chosen_model
from ..generation.sampling import stream
from ..index import Index
from ..index.results import Info as Facts
from ..index.results import Row
from ..index.verification import verify
from ..measures.table import entropy_table
from ..search.auditing import Auditor
from ..search.items import TestItem
from ..statistics.excerpts import USUAL_SAMPLE
from ..structure.bags.compression import Cost, compression
from ..structure.bags.rewriting import downwrite
from ..structure.chunks import chunking
from . import limits
from .corpora import Corpora

Whole: TypeAlias = Annotated[int, Field(ge=0, le=2**53)]
Many: TypeAlias = Annotated[int, Field(ge=0, le=limits.ROWS)]
Order: TypeAlias = Annotated[int, Field(ge=1, le=limits.ORDER)]
Sampled: TypeAlias = Annotated[int, Field(ge=1, le=10 * USUAL_SAMPLE)]
Query: TypeAlias = Annotated[str | list[Whole], Field(union_mode="left_to_right")]
Queries: TypeAlias = Annotated[list[Query], Field(max_length=limits.ROWS)]
Value: TypeAlias = str | bool | int | float | None
Where: TypeAlias = dict[str, Value | list[Value]] | list[str]
Bags: TypeAlias = dict[str, list[str]]  # never a text, which the library would take for a path
ModelName: TypeAlias = Literal["kneser-ney", "fallback", "infinity", "bags"]

QUICK = 16  # queries


class Verb(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    index: str | None = Field(None, description="Its name, if the server has several.")

    def answer(self, corpora: Corpora) -> Rows | Blocks:
        return self.rows(corpora.named(self.index))

    def rows(self, index: Index) -> Rows | Blocks:
        raise NotImplementedError

    def is_quick(self) -> bool:
        """If it is short too, it takes less time than handing it to a worker would."""
        return False

    def keywords(self, *but: str) -> dict[str, Any]:
        return {name: value for name, value in self if name not in ("index", *but)}


class Searching(Verb):
    pattern: bool = False
    ignore_case: bool = False


class Info(Verb):
    """Describe an index."""

    def rows(self, index: Index) -> Rows:
        return rows_of(Facts._fields, [index.info])


class Verify(Verb):
    """Check every byte of an index. There are no rows, and damage is an error."""

    deep: bool = False

    def rows(self, index: Index) -> Rows:
        verify(index, deep=self.deep)
        return Rows([], [])


class Count(Searching):
    """Count how often each query occurs."""

    queries: Queries = Field(examples=[["the cat"]])
    where: Where | None = None
    by: str | None = None

    def rows(self, index: Index) -> Rows | Blocks:
        return count_rows(
            index,
            self.queries,
            pattern=self.pattern,
            ignore_case=self.ignore_case,
            where=self.where,
            by=self.by,
            threads=1 if self._is_plain() else None,  # the other cores have other requests
        )

    def is_quick(self) -> bool:
        return self._is_plain() and len(self.queries) <= QUICK

    def _is_plain(self) -> bool:
        return not (self.pattern or self.ignore_case or self.where) and self.by is None


class Next(Verb):
    """List the tokens that follow a context."""

    context: Query
    top: Many | None = None

    def rows(self, index: Index) -> Rows:
        return next_rows(index, self.context, self.top)[1]


class Find(Searching):
    """Show a query's hits in their context."""

    query: Query
    limit: Many | None = 20
    offset: Whole = 0
    sort: Literal["position", "left", "right", "random"] = "position"
    seed: Whole = 0
    width: Annotated[int, Field(ge=0, le=limits.WIDTH)] | None = None
    where: Where | None = None

    def rows(self, index: Index) -> Rows:
        return hit_rows(index, **self.keywords())[1]


class Collocates(Searching):
    """List the tokens that keep a query company."""

    query: Query
    window: Order = 5
    measure: str = "log-likelihood"
    min_count: Whole = 1
    top: Many | None = 20

    def rows(self, index: Index) -> Rows:
        return collocate_rows(index, **self.keywords())


class Documents(Verb):
    """List the documents that hold some queries."""

    all_of: Queries = []
    any_of: Queries = []
    none_of: Queries = []
    within: Whole | None = None
    limit: Many | None = None
    count: bool = False

    def rows(self, index: Index) -> Rows:
        return document_rows(index, **self.keywords())[1]


class Document(Verb):
    """Give a document, counted from 0."""

    number: Whole

    def rows(self, index: Index) -> Rows:
        row = document_row(index, self.number)
        return Rows(list(row), [row])


class Concordance(Verb):
    """List the sorted suffixes with their signed counts."""

    start: Whole = 1
    limit: Many | None = None

    def rows(self, index: Index) -> Rows:
        return rows_of(Row._fields, index.concordance(self.start, self.limit))


class Ngrams(Verb):
    """List the most frequent n-grams, or what fills a pattern."""

    order: Order | None = None
    top: Many | None = None
    min_count: Whole | None = None
    like: str | None = None
    ignore_case: bool = False

    def rows(self, index: Index) -> Rows:
        return ngram_rows(index, **self.keywords())


class Repeats(Verb):
    """List the longest or the most frequent repeated passages."""

    min_length: Whole | None = None
    top: Many = 20
    sort: Literal["length", "count"] = "length"
    places: Order | Literal[0] = 3

    def rows(self, index: Index) -> Rows:
        return repeat_rows(index, **self.keywords())[1]


class Overlap(Verb):
    """Measure how much of each item the corpus holds. An item's line is its number, from 1."""

    items: Queries
    min_length: Whole | None = None
    sources: Order | Literal[0] = 3
    only_matches: bool = False

    def rows(self, index: Index) -> Rows:
        items = (TestItem.of(line - 1, text) for line, text in _numbered(index, self.items))
        auditor = Auditor(
            index, items, self.min_length, sources=self.sources, only_matches=self.only_matches
        )
        return item_rows(auditor)


class Modelled(Verb):
    order: Order | Literal["inf"] | None = None
    model: ModelName | None = None
    bags: Bags | None = None

    def any_order(self) -> float | None:
        return inf if self.order == "inf" else self.order


class Sample(Modelled):
    """Let the monkey write."""

    length: Annotated[int, Field(ge=0, le=limits.LENGTH)] | None = None
    count: Many = 1
    prompt: Query | None = None
    seed: Annotated[int, Field(ge=0, lt=2**64)] | None = None
    temperature: float = 1
    top_k: Whole | None = None
    top_p: float = 1
    whole: bool = False
    max_copy: Whole | None = None
    longest_copy: bool = False

    def rows(self, index: Index) -> Rows:
        prompt = None if self.prompt is None else parse_query(index, self.prompt)
        samples = stream(index, self.any_order(), prompt=prompt, **self.keywords("order", "prompt"))
        return sample_rows(samples, self.longest_copy)


class Score(Modelled):
    """Measure how well a model of the corpus predicts some texts."""

    texts: Queries
    per: Literal["file", "document", "token"] = "file"
    unsmoothed: bool = False

    def rows(self, index: Index) -> Rows:
        order, smoothed = self.any_order(), not self.unsmoothed
        model = chosen_model(index, self.model, order, self.bags, smoothed=smoothed)
        return score_rows(model, _numbered(index, self.texts), self.per)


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
        return (lexicon_rows if self.lexicon else chunk_rows)(chunker, _parsed(index, self.texts))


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
        table = compression(index, _parsed(index, self.texts), **self.keywords("texts"))
        return rows_of(Cost._fields, table)


class Downwrite(Verb):
    """Draw a word from each of the bags that a text names."""

    bags: Bags
    text: str
    seed: Whole | None = None

    def rows(self, index: Index) -> Rows:
        return Rows(["text"], [{"text": as_text(downwrite(index, **self.keywords()))}])


def _parsed(index: Index, texts: list[Any] | None) -> list[Any] | None:
    return None if texts is None else [parse_query(index, text) for text in texts]


def _numbered(index: Index, texts: list[Any]) -> list[tuple[int, Any]]:
    return [(line, parse_query(index, text)) for line, text in enumerate(texts, 1)]


VERBS: dict[str, type[Verb]] = {
    "info": Info,
    "verify": Verify,
    "count": Count,
    "next": Next,
    "find": Find,
    "collocates": Collocates,
    "documents": Documents,
    "document": Document,
    "concordance": Concordance,
    "ngrams": Ngrams,
    "repeats": Repeats,
    "overlap": Overlap,
    "sample": Sample,
    "score": Score,
    "entropy": Entropy,
    "compare": Compare,
    "chunk": Chunk,
    "bags": BagsOfWords,
    "compression": Compression,
    "downwrite": Downwrite,
}
