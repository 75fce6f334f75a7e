"""The verb `novelty`."""

from collections.abc import Iterable
from typing import Annotated, Any

from ..index import Index
from ..items import TestFiles
from ..text.units import TextOrIds
from ..verbs.answer import Answer
from ..verbs.cells import Share
from ..verbs.option import Kind, Option
from ..verbs.verb import AS_WORDS, verb
from .measured_text import PlotPath
from .novelty_curve import Novelty, novelty
from .order_range import order_range, ranged_option


@verb("train.mmk samples.txt -n 1-12 --plot novelty.png", extends=novelty, stand_in=AS_WORDS)
def answer(
    index: Index,
    texts: Annotated[
        Iterable[TextOrIds], Option("The text to measure.", "FILE", Kind.TEXTS, argument=True)
    ],
    order: Annotated[int | tuple[int, int] | None, ranged_option("1-12")] = None,
    plot: PlotPath = None,
    **options: Any,
) -> Answer:
    """Give the share of a text's n-grams that the corpus lacks.

    A file is cut into documents as the index's input was, unless the options say otherwise.
    """
    if plot is not None:
        from . import plots

        paths = texts.paths if isinstance(texts, TestFiles) else []
        plots.check_plot_path(plot, [*index.reader.file_paths, *paths])  # before the work is done
    table = novelty(index, texts, **options | order_range(order))
    if plot is not None:
        plots.plot(table, plot)
    cells = {"novel": lambda share: "" if share is None else Share(share)}
    return Answer.of(Novelty._fields, table, cells=cells)
