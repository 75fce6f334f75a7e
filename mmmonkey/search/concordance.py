"""The verb `concordance`, which lists the suffix array. For keywords in context, see `find`."""

from typing import Annotated, Any

from ..errors import ArgumentsError
from ..index import Index, Row
from ..storage.schema import USUAL_ORDER
from ..verbs.answer import Answer
from ..verbs.option import Option, order_option
from ..verbs.verb import StandIn, verb


@verb(
    "book.mmk --start 1000 --limit 20",
    extends=Index.concordance,
    stand_in=StandIn(shares=("order",)),
)
def answer(
    index: Index,
    # A user who types a word here wants `find`, and the printer says so.
    words: Annotated[
        tuple[str, ...], Option("", "", str, several=True, only="command", argument=True)
    ] = (),
    order: Annotated[
        int | None,
        order_option(
            "The order of the signed column, for a text in place of an index.",
            str(USUAL_ORDER),
            only="command",
        ),
    ] = None,
    **options: Any,
) -> Answer:
    """List the sorted suffixes with their signed counts.

    To see a word in its contexts, use `find`.
    """
    if order not in (None, index.info.order):
        raise ArgumentsError(f"The index has the order {index.info.order}; -n is for a text.")
    return Answer() if words else Answer.of(Row._fields, index.concordance(**options))
