from pathlib import Path
from typing import Any

import click

from ..index import Index
from ..structure.bags.upwrite import check_upwrite_path, upwrite
from .arguments import memory_option, threads_option, words_argument
from .built import tell_built
from .models import bags_of
from .output import tell


@click.command("upwrite")
@words_argument
@click.argument("bags", type=click.Path())
@click.argument("target", metavar="NEW.mmk", type=click.Path())
@memory_option
@threads_option
def command(path: list[str], bags: str, target: str, **options: Any) -> None:
    """Index the corpus again, with each word's bag in its place.

    \b
    Example:
      mmmonkey upwrite words.mmk bags.txt bags.mmk
    """
    index = Index(path)
    check_upwrite_path(index, Path(target), [bags])
    listed = bags_of(index, bags)
    tell_built(target, upwrite(index, listed, target, progress=True, sources=bags, **options))
    tell("Its queries are bags' names and tokens in no bag, spelled exactly, with spaces between.")
