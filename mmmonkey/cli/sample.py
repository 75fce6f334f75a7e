import sys
from collections.abc import Iterable, Iterator
from math import inf
from typing import Any

import click

from ..answers.queries import parse_query
from ..answers.rows import Fields, as_text
from ..answers.sample import can_span_lines, is_recital, sample_rows
from ..generation.sample import stream
from ..generation.sample_stream import Sample
from ..index import Index
from ..text.units import TextOrIds
from .arguments import index_argument
from .flags import as_typed
from .models import bags_for, model_options
from .output import json_option, print_rows, print_text, some, tell, tell_after

NOTHING_FOLLOWS = "Nothing follows the prompt in the corpus; try a lower -n, or --model kneser-ney."
RECITES = "At this order the monkey mostly recites the corpus; try a lower -n, or --max-copy."


@click.command("sample")
@index_argument
@model_options("the monkey: true frequencies")
@click.option(
    "--length", type=int, metavar="TOKENS", help="After any prompt, at most.  [default: 200]"
)
@click.option("--count", default=1, show_default=True, metavar="K", help="How many samples.")
@click.option(
    "--prompt", type=as_typed, metavar="TEXT", help="Go on from this.  [default: a random n-gram]"
)
@click.option("--seed", type=int, metavar="S", help="The same seed gives the same text.")
@click.option("--temperature", default=1.0, metavar="T", help="Below 1, likelier tokens gain.")
@click.option("--top-k", type=int, metavar="K", help="Draw only from the K likeliest.")
@click.option(
    "--top-p", default=1.0, metavar="P", help="Draw only from the likeliest that add up to P."
)
@click.option("--whole", is_flag=True, help="Write whole documents, from a start to an end.")
@click.option("--max-copy", type=int, metavar="K", help="Copy no more than K tokens in a row.")
@click.option("--longest-copy", is_flag=True, help="Report the longest run that is copied.")
@json_option
def command(
    path: list[str],
    bags: str | None,
    prompt: str | None,
    style: str | None,
    **options: Any,
) -> None:
    """Let the monkey write.

    Each token is drawn from those that follow the n-1 before it.

    \b
    Example:
      mmmonkey sample book.mmk -n 5 --prompt "Call me" --seed 7
    """
    index = Index(path)
    samples = stream(
        index,
        prompt=None if prompt is None else parse_query(index, prompt),
        bags=bags_for(index, options["model"], bags),
        **options,
    )
    if style:
        columns, rows, _ = sample_rows(samples, options["longest_copy"])
        print_rows(columns, rows if options["length"] == 0 else _remarked(rows), style)
        return
    count = options["count"]
    # In a pipe, samples that cannot span lines are told apart best by having a line each.
    has_headings = count > 1 and (sys.stdout.isatty() or can_span_lines(index))
    for number, sample in enumerate(samples, 1):
        if has_headings:
            click.secho(f"--- sample {number:,} of {count:,} ---", dim=True)
        start = _print_as_written(sample, is_slow=bool(options["model"] or bags))
        if not sample.length and options["length"] != 0:
            tell_after(NOTHING_FOLLOWS)
        if sample.longest_copy is not None:
            tell_after(f"The longest copied run is {some(sample.longest_copy, 'token')}.")
        if number == count and options["order"] != inf and is_recital(index, start):
            tell_after(RECITES)


def _print_as_written(sample: Sample, is_slow: bool) -> TextOrIds:
    """Gives the first of what it has drawn."""
    gap = ""
    start: TextOrIds = ""
    for piece in filter(len, sample):
        print_text(gap + as_text(piece), end="")
        gap = "" if isinstance(piece, str) else " "
        if sample.length and not len(start):
            start = piece
        if is_slow or sample.length > 1000:
            sys.stdout.flush()
    print()
    return start


def _remarked(rows: Iterable[Fields]) -> Iterator[Fields]:
    for row in rows:
        if not row["length"]:
            tell(NOTHING_FOLLOWS)
        yield row
