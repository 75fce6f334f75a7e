from typing import Any

import click

from ..answers.clean import cleaned_rows
from ..answers.queries import parse_query
from ..cleaning.entry import clean
from ..index import Index
from ..search.leaks import SHORT
from ..sources.fields import USUAL_FIELD
from .arguments import as_typed, index_argument, memory_option, min_length_option, threads_option
from .hints import any_of, value_hints
from .opening import refuse_replacing_texts
from .output import Share, print_rows, some, table_options, tell, tell_after
from .reading import reading_options


@click.command("clean")
@index_argument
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
    help="Documents that hold this phrase; may be repeated.",
)
@click.option(
    "--against",
    multiple=True,
    type=click.Path(),
    metavar="FILE",
    help="Documents that hold an item of this test file or folder; may be repeated.",
)
@click.option("--duplicates", is_flag=True, help="Documents with the tokens of an earlier one.")
@click.option(
    "--near", type=float, metavar="SHARE", help="Documents with this share in earlier runs of L."
)
@click.option("--cut-repeats", is_flag=True, help="Each run of L tokens that also starts earlier.")
@min_length_option
@click.option("--log", type=click.Path(), metavar="FILE", help="A line of JSON for each removal.")
@click.option(
    "--out-field", type=as_typed, metavar="NAME", help="For the text in OUT.  [default: text]"
)
@click.option("--overwrite", is_flag=True, help="Let OUT replace a file of its kind.")
@reading_options
@memory_option
@threads_option
@table_options
def command(
    path: list[str], out: str, drop_query: tuple[str, ...], style: str | None, **options: Any
) -> None:
    """Write the corpus again, without duplicates, leaks or more.

    OUT is JSON Lines (.jsonl, .jsonl.gz, .jsonl.zst), Parquet or a new .mmk. The options remove
    what they name in the order below, each from what is left, and the first copy stays. --field
    and those after it say how test files are read.

    \b
    Example:
      mmmonkey clean train.mmk clean.jsonl --duplicates --against test.jsonl --field question
    """
    refuse_replacing_texts(out, options["log"])
    index = Index(path)
    queries = [parse_query(index, text) for text in drop_query] or None
    cleaned = clean(index, out, drop_query=queries, progress=True, **options)
    columns, rows = cleaned_rows(cleaned)
    print_rows(columns, rows if style else [{**r, "share": Share(r["share"])} for r in rows], style)
    is_usual = cleaned.field in (None, options["out_field"] or USUAL_FIELD)
    tell_after(
        f"Wrote {out}: {some(cleaned.tokens, 'token')} in {some(cleaned.documents, 'document')}"
        + ("." if is_usual else f", in the field {cleaned.field!r}, as the metadata has 'text'.")
    )
    tell_after(*value_hints(index, cleaned.unmet_drops))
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
