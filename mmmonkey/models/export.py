"""Exporting a model for other programs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from ..index import Index
from ..support.argument_checks import PathLike, as_path
from ..verbs.answer import Answer
from ..verbs.cells import some
from ..verbs.option import Kind, Option, Threads, order_option
from ..verbs.signature import checked
from ..verbs.verb import StandIn, verb
from .arpa import escaped_words, write_arpa

HIGHEST_STOCK_ORDER = 6


@checked
def export(
    index: Index,
    path: Annotated[PathLike, Option("The file to write.", "MODEL.arpa", Kind.PATH, argument=True)],
    order: Annotated[int | None, order_option("The n-gram order.", "the index's")] = None,
    *,
    threads: Threads = None,
) -> list[int]:
    """Write the Kneser-Ney model as an ARPA file, and return the number of n-grams of each order.

    The file is compressed if its name ends in .gz or the like.
    """
    return write_arpa(index, Path(as_path(path)), order, threads)


@verb(
    "train.mmk model.arpa -n 5",
    extends=export,
    stand_in=StandIn(options={"documents": "line"}),
    formats=(),
)
def answer(index: Index, path: str, **options: Any) -> Answer:
    """Write the Kneser-Ney model as an ARPA file."""
    return Answer(remarks=_remarks(index, path, export(index, path, **options)))


def _remarks(index: Index, path: str, counts: list[int]) -> Iterator[str]:
    yield f"Wrote {path}: {some(sum(counts), 'n-gram')}."
    if len(counts) > HIGHEST_STOCK_ORDER:
        yield f"Stock decoders stop at order {HIGHEST_STOCK_ORDER} or below; this is {len(counts)}."
    for word in escaped_words(index):
        yield f"The corpus's own word {word} is spelled \\{word} there."
