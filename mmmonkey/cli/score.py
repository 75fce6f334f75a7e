from itertools import starmap
from typing import Any

import click

from ..answers.score import PER, Shading, score_rows, shading
from ..generation.model_choice import chosen_model
from ..index import Index
from ..items import items_of
from ..support.control_characters import escape
from .arguments import index_argument, threads_option
from .models import bags_for, model_options
from .opening import sharing
from .output import clip, print_rows, table_options, tell, with_end_named
from .reading import reading_options

SHADES = None, 230, 222, 215, 209, 203  # 256-colour backgrounds, from expected to astonishing


@click.command("score")
@index_argument
@click.argument("file", type=click.Path())
@model_options("kneser-ney")
@click.option("--unsmoothed", is_flag=True, help="The infinity model as infini-gram has it.")
@click.option("--per", type=click.Choice(PER), default="file", show_default=True)
@click.option("--color", is_flag=True, help="Show the text, shaded by each token's surprisal.")
@reading_options
@threads_option
@table_options
@sharing("documents")
def command(
    path: list[str],
    file: str,
    model: str | None,
    order: float | None,
    bags: str | None,
    unsmoothed: bool,
    per: str,
    color: bool,
    threads: int | None,
    style: str | None,
    **reading: Any,
) -> None:
    """Measure how well a model of the corpus predicts FILE.

    FILE is cut into documents as the index's input was, unless --documents says otherwise.

    \b
    Example:
      mmmonkey score train.mmk test.txt --model kneser-ney -n 5
    """
    if color and (style or per != "file"):
        raise click.UsageError("--color shows text, so it cannot go with --per, --json or --csv.")
    index = Index(path)
    items = items_of(index, file, reading)
    read_bags = bags_for(index, model, bags)
    chosen = chosen_model(index, model, order, read_bags, threads, smoothed=not unsmoothed)
    if color:
        _print_shaded(shading(chosen, items))
        return
    columns, rows, _ = score_rows(chosen, items, per)
    if per == "document" and not style:
        rows = ({**row, "text": clip(row["text"])} for row in rows)
    elif per == "token" and not style:
        rows = map(with_end_named, rows)
    print_rows(columns, rows, style)


def _print_shaded(shades: Shading) -> None:
    blanks = "\n" if shades.in_letters else None

    def colored(text: str, shade: int) -> str:
        text = escape(text, keep="\n\t")
        ink = text.rstrip(blanks)
        if not (shade and ink):
            return text
        return click.style(ink, fg="black", bg=SHADES[shade]) + text[len(ink) :]

    for document in shades.documents:
        for piece in document:
            print("".join(starmap(colored, piece)), end="")
        print(flush=True)
    bounds = ", ".join(f"{limit:.1f}" for limit in shades.limits)
    tell(f"{shades.bits_per_token:.2f} bits a token. The shades deepen at {bounds} bits.")
