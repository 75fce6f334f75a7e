from typing import Any

import click

from ..answers.clean import cleaned_rows
from ..cleaning.clean import Cleaned, clean
from ..cleaning.rules.cut_repeats import CUT_AT
from ..contamination.leaks import SHORT
from ..index import Index
from ..index.queries.hints import any_of, value_doubts
from ..storage.index_file import is_index
from .arguments import IndexPaths, memory_option, min_length_option, threads_option
from .built import tell_left_out
from .flags import as_typed
from .output import Share, print_rows, some, table_options, tell, tell_after
from .reading import words_options


@click.command("clean")
@click.argument("inputs", metavar="INDEX|CORPUS...", nargs=-1, type=IndexPaths())
@click.argument("out", type=click.Path())
@click.option(
    "--drop",
    multiple=True,
    type=as_typed,
    metavar="FIELD=VALUE",
    help="Documents with this source, number or metadata; may be repeated.",
)
@click.option(
    "--drop-query",
    multiple=True,
    type=as_typed,
    metavar="TEXT",
    help="Documents whose text or metadata has this phrase in any form; may be repeated.",
)
@click.option(
    "--against",
    multiple=True,
    type=click.Path(),
    metavar="FILE",
    help="Documents that hold an item of this test file or folder; may be repeated.",
)
@min_length_option
@click.option("--duplicates", is_flag=True, help="Documents with the text of an earlier one.")
@click.option(
    "--near",
    type=float,
    metavar="SHARE",
    help="Documents with this Jaccard similarity to an earlier one, by runs of 5 tokens.",
)
@click.option("--cut-repeats", is_flag=True, help="Lines inside text that an earlier document has.")
@click.option("--cut-at", type=click.Choice(CUT_AT), help="What is cut whole.  [default: line]")
@click.option(
    "--cut-length",
    type=int,
    metavar="L",
    help="The shortest repeat to cut, in tokens.  [default: 50; 200 letters or bytes]",
)
@click.option(
    "--seen",
    multiple=True,
    type=IndexPaths(),
    metavar="CORPUS",
    help="An index, or files, that count as earlier and are not written; may be repeated.",
)
@click.option("--log", type=click.Path(), metavar="FILE", help="A line of JSON for each removal.")
@click.option("--out-field", type=as_typed, metavar="NAME", help="A name for the text in OUT.")
@click.option("--overwrite", is_flag=True, help="Let OUT replace a file of its kind.")
@words_options
@memory_option
@threads_option
@table_options
def command(inputs: tuple[list[str], ...], out: str, style: str | None, **options: Any) -> None:
    """Write the corpus again, without duplicates, leaks or more.

    The corpus is an index, or files and folders. OUT is a file (.jsonl, .jsonl.gz, .parquet and so
    on), a new .mmk, or a folder/ with a file like each of the corpus's. A record that stays is the
    record that came. The options remove what they name in the order below, each from what is left,
    and the first copy stays. --unit and those after it say how files are read.

    \b
    Example:
      mmmonkey clean crawl/ clean/ --duplicates --near 0.8
    """
    paths = [path for each in inputs for path in each]
    if not paths:
        raise click.UsageError(f"The output is missing; give one after {out}.")
    index = Index(paths) if all(map(is_index, paths)) else None  # whose values a doubt can name
    cleaned = clean(index or paths, out, progress=True, **options)
    columns, rows, _ = cleaned_rows(cleaned)
    print_rows(columns, rows if style else [{**r, "share": Share(r["share"])} for r in rows], style)
    tell_after(
        f"Wrote {out}: {some(cleaned.tokens, 'token')} in {some(cleaned.documents, 'document')}."
    )
    tell_left_out(cleaned.left_out)
    for doubt in value_doubts(index.reader if index else None, cleaned.unmet_drops):
        tell(f"{doubt}.")
    _tell_doubts(cleaned, out)


def _tell_doubts(cleaned: Cleaned, out: str) -> None:
    if cleaned.unmet_queries:
        tell(f"No document holds {any_of(list(map(repr, cleaned.unmet_queries)))}.")
    if cleaned.short_items:
        tell(
            f"Under {SHORT} tokens, an item or a field removes only a document that is nothing"
            f" else; that goes for {cleaned.short_items:,} of {some(cleaned.items, 'item')}."
        )
    if not cleaned.original_text:
        tell(
            f"The index lacks original text, as those of format version 1 do, so {out} has only"
            " what its tokens spell."
        )
