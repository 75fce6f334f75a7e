from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import click

from ..building.entry import build
from ..building.summary import Summary
from ..sources.left_out import LeftOut
from ..storage.schema import USUAL_ORDER
from .arguments import scheduler_option, threads_option
from .opening import build_command
from .output import some, tell
from .reading import text_options

FILES_NAMED = 50  # for each reason to leave one out

memory_option = click.option(
    "--memory", metavar="SIZE", help="Such as 2G.  [default: most of what is available]"
)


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


def tell_built(target: str, summary: Summary) -> None:
    different = f" ({summary.vocabulary:,} different)" if summary.vocabulary else ""
    version = summary.infini_gram_version
    remarks = [
        (summary.unknown, f"{summary.unknown / summary.tokens:.1%} unknown to the tokenizer"),
        (summary.parts > 1, f"{summary.parts:,} parts"),
        (summary.crowded, "as too little memory was free to merge them"),
        (summary.resumed, f"{some(summary.resumed, 'sorted run')} resumed"),
        (summary.skipped, f"{some(summary.skipped, 'empty record')} skipped"),
        (summary.left_out, f"{some(len(summary.left_out), 'file')} left out"),
        (version, f"read as infini-gram version {version} (--infini-gram-version)"),
    ]
    tell(
        f"Built {target}: {some(summary.tokens, 'token')}{different}"
        f" in {some(summary.documents, 'document')}"
        + "".join(f", {remark}" for applies, remark in remarks if applies)
        + f"; {_size(summary.bytes)} in {summary.seconds:.1f} s."
    )
    tell_left_out(summary.left_out)


def tell_left_out(files: Iterable[LeftOut]) -> None:
    by_reason = defaultdict(list)
    for file in files:
        by_reason[file.reason].append(file.path)
    for reason, paths in by_reason.items():
        more = f" and {len(paths) - FILES_NAMED:,} more" if len(paths) > FILES_NAMED else ""
        subject = "each" if len(paths) > 1 else "it"
        tell(f"Left out, as {subject} {reason}: {', '.join(paths[:FILES_NAMED])}{more}")


def _size(size: int) -> str:
    power = min((len(str(size)) - 1) // 3, 4)
    return f"{size / 1000**power:.1f} {' kMGT'[power]}B" if power else f"{size} B"
