from typing import Any

import click

from ..building.entry import build
from ..corpus.rules import DOCUMENTS, ERRORS, FORMATS, UNITS
from .arguments import as_typed, scheduler_option, threads_option
from .output import tell


@click.command("build")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=click.Path())
@click.argument("target", metavar="INDEX.mmk", type=click.Path())
@click.option("--unit", type=click.Choice(UNITS), help="What one token is.  [default: char]")
@click.option("--tokenizer", metavar="NAME", help="A Hugging Face name, or a tokenizer.json.")
@click.option("-n", "--order", default=5, show_default=True, help="Order of the signed column.")
@click.option(
    "--documents", type=click.Choice(DOCUMENTS), help="What no n-gram crosses.  [default: file]"
)
@click.option("--lowercase", is_flag=True, help="Lower the corpus, and later each query.")
@click.option("--verbatim", is_flag=True, help="Keep line ends, blanks and accents as they are.")
@click.option("--format", type=click.Choice(FORMATS), help="[default: by each file's extension]")
@click.option("--field", type=as_typed, metavar="NAME", help="A record's text.  [default: text]")
@click.option("--encoding", default="utf-8", show_default=True, help="Of the input files.")
@click.option(
    "--errors",
    type=click.Choice(ERRORS),
    default="strict",
    show_default=True,
    help="Stop at undecodable bytes, or replace them.",
)
@click.option("--dtype", metavar="TYPE", help="The type of a raw file's ids, such as uint16.")
@click.option("--separator", type=int, metavar="ID", help="The id that stands between documents.")
@click.option("--memory", metavar="SIZE", help="Such as 2G.  [default: most of what is available]")
@threads_option
@scheduler_option
def command(inputs: tuple[str, ...], target: str, **options: Any) -> None:
    """Sort a corpus into an index file.

    Each INPUT is a file, a folder, or - for standard input. With --scheduler, the last argument
    is a folder.

    \b
    Example:
      mmmonkey build book.txt words.mmk --unit word --lowercase
    """
    summary = build(inputs, target, progress=True, **options)
    different = f" ({summary.vocabulary:,} different)" if summary.vocabulary else ""
    remarks = [
        (summary.parts > 1, f"{summary.parts:,} parts"),
        (summary.resumed, f"{summary.resumed:,} resumed"),
        (summary.skipped, f"{_some(summary.skipped, 'empty record')} skipped"),
        (summary.ignored, f"{_some(summary.ignored, 'index file')} left out"),
    ]
    tell(
        f"Built {target}: {_some(summary.tokens, 'token')}{different}"
        f" in {_some(summary.documents, 'document')}"
        + "".join(f", {remark}" for applies, remark in remarks if applies)
        + f"; {_size(summary.bytes)} in {summary.seconds:.1f} s."
    )


def _some(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def _size(size: int) -> str:
    power = min((len(str(size)) - 1) // 3, 4)
    return f"{size / 1000**power:.1f} {' kMGT'[power]}B" if power else f"{size} B"
