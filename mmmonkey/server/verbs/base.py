"""What every verb's request is, and the bounded types of its keywords."""

from typing import Annotated, Any, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from ...answers.queries import parse_query
from ...answers.rows import Blocks, Rows
from ...index import Index
from ...statistics.symbol_samples import USUAL_SAMPLE
from .. import limits
from ..corpora import Corpora

Whole: TypeAlias = Annotated[int, Field(ge=0, le=2**53)]
Many: TypeAlias = Annotated[int, Field(ge=0, le=limits.ROWS)]
Order: TypeAlias = Annotated[int, Field(ge=1, le=limits.ORDER)]
Sampled: TypeAlias = Annotated[int, Field(ge=1, le=10 * USUAL_SAMPLE)]
Query: TypeAlias = Annotated[str | list[Whole], Field(union_mode="left_to_right")]
Queries: TypeAlias = Annotated[list[Query], Field(max_length=limits.ROWS)]
Bags: TypeAlias = dict[str, list[str]]  # never a text, which the library would take for a path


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


def parsed_queries(index: Index, texts: list[Any] | None) -> list[Any] | None:
    return None if texts is None else [parse_query(index, text) for text in texts]


def numbered(index: Index, texts: list[Any]) -> list[tuple[int, Any]]:
    return [(line, parse_query(index, text)) for line, text in enumerate(texts, 1)]
