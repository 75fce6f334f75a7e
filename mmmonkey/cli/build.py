from typing import Any

import click

from ..building.entry import build
from ..results import Summary
from .arguments import scheduler_option, text_options, threads_option
from .output import some, tell

memory_option = click.option(
    "--memory", metavar="SIZE", help="Such as 2G.  [default: most of what is available]"
)


@click.command("build")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=click.Path())
@click.argument("target", metavar="INDEX.mmk", type=click.Path())
@click.option("-n", "--order", default=5, show_default=True, help="Order of the signed column.")
@text_options
@memory_option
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
    tell_built(target, build(inputs, target, progress=True, **options))


def tell_built(target: str, summary: Summary) -> None:
    different = f" ({summary.vocabulary:,} different)" if summary.vocabulary else ""
    remarks = [
        (summary.parts > 1, f"{summary.parts:,} parts"),
        (summary.resumed, f"{summary.resumed:,} resumed"),
        (summary.skipped, f"{some(summary.skipped, 'empty record')} skipped"),
        (summary.ignored, f"{some(summary.ignored, 'index file')} left out"),
    ]
    tell(
        f"Built {target}: {some(summary.tokens, 'token')}{different}"
        f" in {some(summary.documents, 'document')}"
        + "".join(f", {remark}" for applies, remark in remarks if applies)
        + f"; {_size(summary.bytes)} in {summary.seconds:.1f} s."
    )


def _size(size: int) -> str:
    power = min((len(str(size)) - 1) // 3, 4)
    return f"{size / 1000**power:.1f} {' kMGT'[power]}B" if power else f"{size} B"
