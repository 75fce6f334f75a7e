"""The verb `reuse`, which finds the passages that documents have borrowed from each other."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np

from ..errors import UsageError
from ..index import Hit, Index, reader_of
from ..index.readers.positions import hits_at
from ..index.scans.passage_pairs import PassagePairs, tokens_of
from ..messages import option
from ..search.defaults import LONGEST, usual_width
from ..storage.output_guard import check_output
from ..support.argument_checks import as_path, positive_share
from ..support.arrays import Array
from ..support.table import Table
from ..support.threads import in_parallel, slices, thread_count
from ..verbs.answer import Answer
from ..verbs.cells import some
from ..verbs.option import MOST_ROWS, Kind, Option, Threads
from ..verbs.signature import arguments_for, checked
from ..verbs.verb import AS_WORDS, verb
from . import html_page as page
from .differences import differences
from .shared_values import Shared, SharedValues

OF_WORDS, OF_LETTERS = (0.5, 25), (0.65, 120)  # the usual similarity and length
AT_ONCE = 64  # pairs to spell


class Reuse(NamedTuple):
    """Two passages, one of which is a copy of the other, or both of a third."""

    tokens: int  # of the longer
    similarity: float  # 1 less the edits for each of those tokens
    first: Hit  # in the earlier document, or in the first of two corpora
    second: Hit


class Found(NamedTuple):
    corpora: PassagePairs
    longest: Array  # pairs
    count: int  # type: ignore[assignment]  # of all the pairs
    values: list[Shared] | None


@checked
def reuse(
    index: Index,
    other: Annotated[
        Index | None,
        Option("Compare with this index, and not with itself.", "OTHER", Kind.INDEX, argument=True),
    ] = None,
    *,
    similarity: Annotated[
        float | None,
        Option(
            "How alike two passages must be: 1 less the edits for each token.",
            "S",
            usual=f"{OF_WORDS[0]}; {OF_LETTERS[0]} for letters or bytes",
        ),
    ] = None,
    min_length: Annotated[
        int | None,
        Option(
            "The shortest passage, in tokens.",
            "L",
            usual=f"{OF_WORDS[1]}; {OF_LETTERS[1]} letters or bytes",
            least=1,
            most=LONGEST,
            noun="length",
        ),
    ] = None,
    by: Annotated[
        str | None, Option("Add up the passages for each pair of this field's values.", "FIELD")
    ] = None,
    top: Annotated[
        int | None, Option("The number of rows to list.", "K", least=1, limit=MOST_ROWS)
    ] = 20,
    html: page.Html = None,
    threads: Threads = None,
) -> Table[Reuse] | Table[Shared]:
    """List the longest pairs of similar passages in different documents, or all if `top` is None.

    With `by`, list the pairs of that field's values that share the most.
    """
    found = _found(index, other, similarity, min_length, by, top, html, threads)
    paths = _paths(found.corpora)
    return (
        Table(_rows(found, threads), paths) if found.values is None else Table(found.values, paths)
    )


@verb(
    "bible.mmk --html parallels.html",
    "sermons.mmk novels.mmk --by author",
    extends=reuse,
    stand_in=AS_WORDS,
)
def answer(
    every: Annotated[
        bool, Option("List every row, however many.", only="command", flags=("--all",))
    ] = False,
    **options: Any,
) -> Answer:
    """List the passages that documents borrow from each other."""
    arguments = arguments_for(reuse, options | ({"top": None} if every else {}))
    found = _found(**arguments)
    more: dict[str, Any] = {
        "summary": {"total": found.count},
        "remarks": [f"Found {some(found.count, 'pair')} of passages."],
    }
    if found.values is not None:
        return Answer.of(Shared._fields, found.values, **more)
    rows = (
        (tokens, similarity, first._asdict(), second._asdict())
        for tokens, similarity, first, second in _rows(found, arguments["threads"])
    )
    return Answer.of(Reuse._fields, rows, **more)


def _found(
    index: Index,
    other: Index | None,
    similarity: float | None,
    min_length: int | None,
    by: str | None,
    top: int | None,
    html: Any,
    threads: int | None,
) -> Found:
    corpora = PassagePairs.of(reader_of(index), None if other is None else reader_of(other))
    usual, least = OF_LETTERS if corpora.first.rules.traits.is_small else OF_WORDS
    share = usual if similarity is None else positive_share("similarity", similarity)
    if corpora.table is None and corpora.first.documents == 1:
        raise UsageError(
            "The corpus is one document, and reuse is between documents;"
            f" build it with {option('documents', 'paragraph')}, or from several files."
        )
    if html is not None:  # so that a mistake shows before the work is done
        check_output(Path(as_path(html)), page.REPORT, _paths(corpora))
    values = None if by is None else SharedValues(corpora, by)
    blocks, count = [np.empty((0, 5), np.int64)], 0
    for pairs in corpora.blocks(share, min_length or least, thread_count(threads)):
        blocks.append(pairs)
        count += len(pairs)
        if top and sum(map(len, blocks)) > 2 * top:
            blocks = [_longest(blocks, top)]
        if values:
            values.add(pairs)
    found = Found(corpora, _longest(blocks, top), count, values.rows()[:top] if values else None)
    if html is not None:
        names = dict.fromkeys(Path(path).name for each in corpora[:2] for path in each.paths)
        title = f"Reuse in {' and '.join(names)}"
        page.write_page(Path(as_path(html)), title, _report(found, threads), _paths(corpora))
    return found


def _longest(blocks: list[Array], top: int | None) -> Array:
    pairs = np.concatenate(blocks)
    return np.asarray(pairs[np.lexsort((pairs[:, 0], pairs[:, 2], -tokens_of(pairs)))[:top]])


def _rows(found: Found, threads: int | None) -> Iterator[Reuse]:
    first, second, _ = found.corpora

    def described(some: slice) -> list[Reuse]:
        pairs, width = found.longest[some], usual_width(first)
        tokens = tokens_of(pairs)
        shares = 1 - np.array(list(map(found.corpora.edits_of, pairs.tolist()))) / tokens
        ones = hits_at(first, pairs[:, 0], pairs[:, 1] - pairs[:, 0], width)
        others = hits_at(second, pairs[:, 2], pairs[:, 3] - pairs[:, 2], width)
        return list(map(Reuse, tokens.tolist(), shares.tolist(), ones, others))

    for rows in in_parallel(described, slices(len(found.longest), AT_ONCE), thread_count(threads)):
        yield from rows


def _report(found: Found, threads: int | None) -> Iterator[str]:
    yield page.figures([(f"{found.count:,}", "pairs of passages")])
    if found.values:
        rows = (
            (page.text(str(a)), page.text(str(b)), f"{passages:,}", f"{tokens:,}")
            for a, b, passages, tokens in found.values
        )
        yield page.table(("First", "Second", "Passages", "Tokens"), rows)
    for tokens, similarity, first, second in _rows(found, threads):
        marked = differences(first.match, second.match)
        yield (
            f"<section><h2>{tokens:,} tokens <small>{similarity:.0%} similar</small></h2>"
            f"{page.side_by_side([page.place(first), page.place(second)], marked)}</section>\n"
        )


def _paths(corpora: PassagePairs) -> list[Path]:
    return [*corpora.first.file_paths, *corpora.second.file_paths]
