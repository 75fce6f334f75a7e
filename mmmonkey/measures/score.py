"""The verb `score`: the perplexity and the surprisal of some texts under a model of the corpus."""

from collections.abc import Iterable, Iterator
from itertools import tee
from operator import attrgetter
from typing import Annotated, Any

from ..errors import ArgumentsError
from ..generation.model_choice import chosen_model
from ..generation.model_options import BAGS, MODEL, ORDER
from ..index import Index
from ..items import TestItem, items_in
from ..messages import worded
from ..models.model import Model, Score
from ..text.units import TextOrIds
from ..text.units.safe_cuts import tokens_in
from ..verbs.answer import Answer, Blocks
from ..verbs.cells import as_text, clip, token_cell
from ..verbs.option import Kind, Option, Threads
from ..verbs.verb import StandIn, verb
from .surprisal_shades import shading

DOCUMENT_FIELDS = [name for name in Score._fields if name != "corpus_entropy"]
TOKEN_COLUMNS = ["document", "token", "probability", "surprisal", "context", "unknown"]


@verb("train.mmk test.txt --model kneser-ney -n 5", stand_in=StandIn(shares=("documents",)))
def answer(
    index: Index,
    texts: Annotated[
        Iterable[TextOrIds], Option("The text to score.", "FILE", Kind.TEXTS, argument=True)
    ],
    model: Annotated[str | None, MODEL._replace(usual="kneser-ney")] = None,
    order: Annotated[float | None, ORDER] = None,
    bags: Annotated[Any, BAGS] = None,
    unsmoothed: Annotated[
        bool, Option("Use the infinity model without smoothing, as infini-gram does.")
    ] = False,
    per: Annotated[
        str,
        Option(
            "Give one row in all, or one for each document or token.",
            choices=("file", "document", "token"),
        ),
    ] = "file",
    color: Annotated[
        bool, Option("Show the text, shaded by each token's surprisal.", only="command")
    ] = False,
    threads: Threads = None,
    for_people: bool = False,
) -> Answer:
    """Measure how well a model of the corpus predicts a text.

    A file is cut into documents as the index's input was, unless the options say otherwise.
    """
    if color and not (for_people and per == "file"):
        raise ArgumentsError(
            worded("", "--color shows text, so it cannot go with --per, --json or --csv.")
        )
    items = items_in(texts)
    chosen = chosen_model(index, model, order, bags, threads, smoothed=not unsmoothed)
    if color:
        return Answer(result=shading(chosen, [item.text for item in items]))
    if per == "file":
        return Answer.of(Score._fields, [chosen.score(item.text for item in items)])
    if per == "token":
        return Answer.of(TOKEN_COLUMNS, _tokens(chosen, items), cells={"token": token_cell})
    columns = ["document", "line", *DOCUMENT_FIELDS, "text"]
    blocks = Blocks.of(columns, _documents(chosen, items), lambda row: 1 + len(row[-1]) // 128)
    return Answer(columns, blocks, cells={"text": clip})


def _documents(model: Model, items: Iterable[TestItem]) -> Iterator[tuple[Any, ...]]:
    items, again = tee(items)
    figures = attrgetter(*DOCUMENT_FIELDS)
    for score, item in zip(model.score_each(item.text for item in again), items, strict=True):
        text = item.text
        shown = text.decode(errors="backslashreplace") if isinstance(text, bytes) else as_text(text)
        yield item.number, item.line, *figures(score), shown


def _tokens(model: Model, items: Iterable[TestItem]) -> Iterator[tuple[Any, ...]]:
    """The end of a document is the token None."""
    codec = model.index.reader.codec
    for item in items:
        length = len(codec.rules.as_document(item.text))
        for piece, (_, *columns) in model.score_pieces(item.text):
            ends = [None] if piece.stop == length else []
            tokens = tokens_in(codec, item.text, piece, len(columns[0]) - len(ends))
            for row in zip([*tokens, *ends], *(each.tolist() for each in columns), strict=True):
                yield item.number, *row
