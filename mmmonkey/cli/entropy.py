import re
from typing import Any

import click

from ..index import Index
from ..statistics.entropy import UNDERSAMPLED, Entropy, entropy_profile
from .arguments import index_paths, scheduler_option, threads_option
from .output import Share, escape, print_rows, print_table, table_options


def _orders(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]+)\s*(?:[-–]\s*([0-9]+)\s*)?", text)
    if not found:
        raise ValueError(f"{text!r} is not an order such as 4, or a range such as 1-12.")
    return int(found[1]), int(found[2] or found[1])


@click.command("entropy")
@click.argument("paths", metavar="INDEX...", nargs=-1, required=True, type=click.Path())
@click.option("-n", "--order", type=_orders, default="1-5", show_default=True, metavar="N|M-N")
@threads_option
@scheduler_option
@table_options
def command(
    paths: tuple[str, ...], order: tuple[int, int], style: str | None, **options: Any
) -> None:
    """Give the entropy, in bits, at one order or at a range of them.

    \b
    Example:
      mmmonkey entropy book.mmk -n 1-12
    """
    first, last = order
    profiles = [
        (path, entropy_profile(Index(index_paths(path)), last, min_order=first, **options))
        for path in paths
    ]
    if style:
        rows = ({"source": path, **row._asdict()} for path, rows in profiles for row in rows)
        print_rows(["source", *Entropy._fields], rows, style)
        return
    for number, (path, profile) in enumerate(profiles):
        print("\n" * bool(number) + escape(f"{path}: h0 = {profile[0].h0:.6f}"))
        print_table(
            [*Entropy._fields[:7], "share", ""],
            ([*row[:7], Share(row.singleton_share), "*" * row.undersampled] for row in profile),
        )
    if any(row.undersampled for _, profile in profiles for row in profile):
        print(
            f"* Undersampled: over {UNDERSAMPLED:.0%} of the n-grams occur once, so the figure"
            " is too low to stand for the language."
        )
