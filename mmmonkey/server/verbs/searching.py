"""The verbs that look into an index, and search it."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from ...answers.collocates import collocate_rows
from ...answers.count import count_rows
from ...answers.document import document_row, excerpt_rows
from ...answers.documents import document_rows
from ...answers.exact import with_ids
from ...answers.find import hit_rows
from ...answers.next import next_rows
from ...answers.ngrams import USUAL_TOP, ngram_rows, usual_top
from ...answers.overlap import item_rows
from ...answers.queries import parse_query
from ...answers.repeats import repeat_rows
from ...answers.rows import Blocks, Rows, rows_of
from ...contamination.audit import Auditor
from ...index import Index
from ...index.readers.metadata_fields import all_fields
from ...index.readers.results import Info as Facts
from ...index.readers.results import Row
from ...index.verify import verify
from ...items import TestItem
from .. import limits
from .base import Many, Order, Queries, Query, Verb, Whole, numbered

Value: TypeAlias = str | bool | int | float | None
Where: TypeAlias = dict[str, Value | list[Value]] | list[str]
Width: TypeAlias = Annotated[int, Field(ge=0, le=limits.WIDTH)]
Ids: TypeAlias = Annotated[bool, Field(description="Also give the ids that find these tokens.")]

QUICK = 16  # queries


class Searching(Verb):
    pattern: bool = False
    ignore_case: bool = False


class Info(Verb):
    """Describe an index."""

    fields: bool = Field(False, description="Also list the fields that documents have.")

    def rows(self, index: Index) -> Rows:
        summary = {"fields": [*all_fields(index.reader), "source"]} if self.fields else {}
        return rows_of(Facts._fields, [index.info])._replace(summary=summary)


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
    ids: Ids = False

    def rows(self, index: Index) -> Rows:
        answer = next_rows(index, self.context, self.top)
        return with_ids(index, answer, parse_query(index, self.context)) if self.ids else answer


class Find(Searching):
    """Show a query's hits in their context."""

    query: Query
    limit: Many | None = 20
    offset: Whole = 0
    sort: Literal["position", "left", "right", "random"] = "position"
    seed: Whole = 0
    width: Width | None = None
    where: Where | None = None

    def rows(self, index: Index) -> Rows:
        return hit_rows(index, **self.keywords())


class Collocates(Searching):
    """List the tokens that keep a query company."""

    query: Query
    window: Order = 5
    measure: str = "log-likelihood"
    min_count: Whole = 1
    top: Many | None = 20
    ids: Ids = False

    def rows(self, index: Index) -> Rows:
        answer = collocate_rows(index, **self.keywords("ids"))
        return with_ids(index, answer) if self.ids else answer


class Documents(Verb):
    """List the documents that hold some queries."""

    all_of: Queries = Field([])
    any_of: Queries = Field([])
    none_of: Queries = Field([])
    within: Whole | None = None
    limit: Many | None = None
    count: bool = False

    def rows(self, index: Index) -> Rows:
        return document_rows(index, **self.keywords())


class Document(Verb):
    """Give a document, counted from 0."""

    number: Whole
    start: Whole | None = Field(None, description="Give only a hit that starts at this token.")
    length: Whole = 0
    width: Width = 0

    def rows(self, index: Index) -> Rows:
        if self.start is not None:
            return excerpt_rows(index, self.number, self.start, self.length, self.width)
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
    top: Many | None = USUAL_TOP
    min_count: Whole | None = None
    like: str | None = None
    ignore_case: bool = False
    ids: Ids = False

    def rows(self, index: Index) -> Rows:
        top = self.top if "top" in self.model_fields_set else usual_top(self.min_count)
        return ngram_rows(index, top=top, **self.keywords("top"))


class Repeats(Verb):
    """List the longest or the most frequent repeated passages."""

    min_length: Whole | None = None
    top: Many = 20
    sort: Literal["length", "count"] = "length"
    places: Order | Literal[0] = 3

    def rows(self, index: Index) -> Rows:
        return repeat_rows(index, **self.keywords())


class Overlap(Verb):
    """Measure how much of each item the corpus holds. An item's line is its number, from 1."""

    items: Queries
    min_length: Whole | None = None
    sources: Order | Literal[0] = 3
    only_matches: bool = False

    def rows(self, index: Index) -> Rows:
        items = (TestItem.of(line - 1, text) for line, text in numbered(index, self.items))
        auditor = Auditor(
            index, items, self.min_length, sources=self.sources, only_matches=self.only_matches
        )
        return item_rows(auditor)
