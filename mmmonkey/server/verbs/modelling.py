"""The verbs that write and score text."""

from math import inf
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from ...answers.queries import parse_query
from ...answers.rows import Rows
from ...answers.sample import sample_rows
from ...answers.score import score_rows
from ...generation.model_choice import chosen_model
from ...generation.sample import stream
from ...index import Index
from .. import limits
from .base import Bags, Many, Order, Queries, Query, Verb, Whole, numbered

ModelName: TypeAlias = Literal["kneser-ney", "fallback", "infinity", "bags"]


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
        return score_rows(model, numbered(index, self.texts), self.per)
