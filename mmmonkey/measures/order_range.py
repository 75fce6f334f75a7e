"""The option `-n` of a verb that takes one order or a range of them."""

import re
from typing import Annotated

from ..verbs.option import HIGHEST_ORDER, Option, order_option

MinOrder = Annotated[
    int, Option("The first order.", least=1, noun="order", only="server", limit=HIGHEST_ORDER)
]
MaxOrder = Annotated[
    int, Option("The last order.", least=1, noun="last order", only="server", limit=HIGHEST_ORDER)
]


def ranged_option(usual: str) -> Option:
    help = "One order, or for the command a range such as 1-12."
    return order_option(help, usual, kind=int, least=1, parse=_orders)._replace(metavar="N|M-N")


def order_range(order: int | tuple[int, int] | None) -> dict[str, int]:
    """Return the library's keywords for what was given."""
    if order is None:
        return {}
    lowest, highest = (order, order) if isinstance(order, int) else order
    return {"min_order": lowest, "max_order": highest}


def _orders(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]+)\s*(?:[-–]\s*([0-9]+)\s*)?", text)
    if not found:
        raise ValueError(f"{text!r} is not an order such as 4, or a range such as 1-12.")
    return int(found[1]), int(found[2] or found[1])
