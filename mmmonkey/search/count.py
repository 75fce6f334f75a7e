"""The verb `count`, for queries that are given as arguments or in a file."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Annotated, Unpack

from ..errors import ArgumentsError, InputError, UsageError
from ..index import Index
from ..index.queries.options import MatchOptions, as_query, is_plain
from ..messages import option, worded
from ..support.argument_checks import PathLike, as_path
from ..support.failures import file_errors
from ..support.threads import thread_count
from ..text.units import TextOrIds
from ..verbs.answer import Answer, Block, Blocks
from ..verbs.option import Kind, Option, Scheduler, Threads
from ..verbs.verb import verb

BATCH = 1 << 19  # queries


@verb(
    'book.mmk "white whale" "the sea"',
    'news.mmk "the * of" --pattern -i --where year=1961 --by genre',
)
def answer(
    index: Index,
    queries: Annotated[
        Iterable[TextOrIds] | None,
        Option("What to count.", "QUERY", Kind.QUERY, several=True, argument=True),
    ] = None,
    file: Annotated[
        PathLike | None,
        Option(
            "Also count each line of this file, or of standard input for -.",
            "FILE",
            Kind.PATH,
            flags=("--from",),
        ),
    ] = None,
    by: Annotated[
        str | None,
        Option("Give the count, and the rate per million, for each value of this field.", "FIELD"),
    ] = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    **match: Unpack[MatchOptions],
) -> Answer:
    """Count how often each query occurs."""
    if queries is None and file is None:
        raise ArgumentsError(worded("Give a list of queries.", "Give a QUERY, or --from FILE."))
    texts = chain(queries or (), () if file is None else _read_queries(as_path(file)))
    columns, arguments = ["query", "count"], {"index": index, **match}
    if by is None and is_plain(match):
        return Answer(columns, Blocks(columns, _plain_counts(index, texts, threads, scheduler)))
    if scheduler is not None:
        raise UsageError(f"Only plain counts take {option('scheduler')}.")
    from ..index.queries.searcher import Searcher  # a plain count starts sooner without these
    from .count_by import Rate, count_by

    asked = ((text, as_query(text, arguments)) for text in texts)
    searcher = Searcher(index.reader, match, thread_count(threads))
    if by is None:
        counts = (
            {"query": text, "count": searcher.hits_to_count(query).total} for text, query in asked
        )
        return Answer(columns, counts)
    rates = (
        (text, *rate)
        for text, query in asked
        for rate in count_by(index, query, by, threads=threads, **match)
    )
    return Answer.of(["query", *Rate._fields], rates, cells={"value": _value_cell})


def _plain_counts(
    index: Index, texts: Iterator[TextOrIds], threads: int | None, scheduler: str | None
) -> Iterator[Block]:
    takes_text = index.reader.rules.traits.takes_text
    while batch := list(islice(texts, BATCH)):
        queries = batch if takes_text else [as_query(text, {"index": index}) for text in batch]
        yield [batch, index.count_many(queries, threads, scheduler).tolist()]


def _value_cell(value: object) -> str:
    """Show a value as it is written, so that a year gets no thousands separator."""
    return "(none)" if value is None else str(value)


def _read_queries(path: str) -> Iterator[str]:
    """Yield the non-blank lines of a file, or of standard input for `-`."""
    return chain.from_iterable(filter(str.strip, text.split("\n")) for text in _whole_lines(path))


def _whole_lines(path: str) -> Iterator[str]:
    is_piped = path == "-"
    try:
        with (
            file_errors("read", path),
            open(0 if is_piped else path, encoding="utf-8-sig", closefd=not is_piped) as file,
        ):
            while text := file.read(1 << 16):
                yield text + file.readline()
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as that.") from None
