import re
from collections.abc import Iterable
from typing import Any

import click

from ..answers.chunk import chunk_rows, lexicon_rows
from ..index import Index
from ..structure.chunks.chunker import METHODS, USUAL_SAMPLE, Chunker
from ..structure.chunks.marks import Marks
from .arguments import index_argument, threads_option
from .output import print_rows, print_text, table_options, tell
from .reading import reading_options, texts_of


@click.command("chunk")
@index_argument
@click.argument("file", required=False, type=click.Path())
@click.option("--method", type=click.Choice(METHODS), default="lexicon", show_default=True)
@click.option("-n", "--order", type=int, help="For --method entropy.  [default: 3]")
@click.option(
    "--threshold", type=float, metavar="BITS", help="For --method entropy.  [default: chosen]"
)
@click.option(
    "--sample",
    default=USUAL_SAMPLE,
    show_default=True,
    metavar="TOKENS",
    help="To learn a lexicon from.",
)
@click.option("--seed", default=0, metavar="S", help="The same seed gives the same chunks.")
@click.option("--lexicon", is_flag=True, help="List the chunks with their counts instead.")
@click.option(
    "--gold", type=click.Path(), metavar="FILE", help="Mark the chunks against this file's words."
)
@reading_options
@threads_option
@table_options
def command(
    path: list[str],
    file: str | None,
    lexicon: bool,
    gold: str | None,
    style: str | None,
    **options: Any,
) -> None:
    """Find the words in text without being told about spaces.

    Prints a line for each document of FILE, or of the corpus, with one space between chunks.

    \b
    Example:
      mmmonkey chunk letters.mmk --lexicon
    """
    if gold is not None and (file is not None or lexicon):
        raise click.UsageError("--gold chunks its own text, so it goes with no FILE or --lexicon.")
    index = Index(path)
    learning = {
        name: options.pop(name)
        for name in ("method", "order", "threshold", "sample", "seed", "threads")
    }
    texts: Any = None
    if gold is not None:
        texts = texts_of(index, gold, options, keep_spaces=True)
    elif file is not None:
        texts = texts_of(index, file, options)
    chunker = Chunker(index, **learning)
    if chunker.threshold is not None:
        tell(f"Cutting where the entropy is above {chunker.threshold:.3f} bits.")
    if gold is not None:
        print_rows(Marks._fields, map(Marks._asdict, chunker.score(texts)), style)
    elif lexicon:
        print_rows(*lexicon_rows(chunker, texts)[:2], style)
    elif style:
        print_rows(*chunk_rows(chunker, texts)[:2], style)
    else:
        _print_chunks(chunker.stream(texts))


def _print_chunks(pieces: Iterable[tuple[list[str], bool]]) -> None:
    gap = ""
    for chunks, ends in pieces:
        if words := [re.sub(r"\s", "_", chunk) for chunk in chunks]:
            print_text(gap + " ".join(words), end="")
            gap = " "
        if ends:
            print()
            gap = ""
