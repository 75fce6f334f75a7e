from typing import Any

import click

from ..building.build import build
from ..storage.schema import USUAL_ORDER
from .arguments import memory_option, scheduler_option, threads_option
from .built import tell_built
from .opening import build_command
from .reading import text_options


@click.command("build")
@click.argument("inputs", metavar="INPUT...", nargs=-1, type=click.Path())
@click.argument("target", metavar="INDEX.mmk", type=click.Path())
@click.option(
    "-n", "--order", default=USUAL_ORDER, show_default=True, help="Order of the signed column."
)
@click.option("--compact", is_flag=True, help="A file smaller than the text, with slower queries.")
@text_options
@click.option("--overwrite", is_flag=True, help="Let a build from indexes replace an index.")
@memory_option
@threads_option
@scheduler_option
def command(inputs: tuple[str, ...], target: str, **options: Any) -> None:
    """Sort a corpus into an index file.

    Each INPUT is a file, a folder, an archive, or - for standard input. With --scheduler, the
    last argument is a folder.

    \b
    Example:
      mmmonkey build book.txt words.mmk --unit word --lowercase
    """
    if not inputs:
        raise click.UsageError(f"The output is missing; try `{build_command([target])}`.")
    tell_built(target, build(inputs, target, progress=True, **options))
