"""Finding the longest and the most frequent repeated passages."""

from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

import numpy as np

from ..index import CorpusReader, Hit, Index, reader_of
from ..index.readers.positions import hits_at
from ..index.scans.maximal_repeats import MaximalRepeat, maximal_repeats
from ..support.arrays import Array
from ..support.threads import slices, thread_count
from ..verbs.answer import Answer, Fields
from ..verbs.cells import Share, as_text, clip, place_cell
from ..verbs.option import MOST_ROWS, Option, Threads
from ..verbs.signature import arguments_for, checked
from ..verbs.verb import verb
from .defaults import MinLength, least_length, usual_width

SORTS = ("length", "count")
AT_ONCE = 1 << 16  # tokens to spell
SHOWN = 256  # tokens of a passage, which is more than a table's cell can show
PLACE = "document", "source", "line", "start", "metadata", "char_start", "char_end"


class Repeat(NamedTuple):
    """A maximal repeat, with its number of occurrences and the first few of them."""

    text: str | Array
    length: int
    count: int  # type: ignore[assignment]
    share: float  # the fraction of the corpus's tokens that its occurrences cover
    places: list[Hit]  # the first few


class Repeats(NamedTuple):
    """The top repeats, and how much of the corpus all the repeats cover."""

    passages: list[Repeat]
    min_length: int
    covered: int  # tokens inside any repeat of at least `min_length`, listed or not
    share: float


@checked
def repeats(
    index: Index,
    min_length: MinLength = None,
    top: Annotated[
        int, Option("The number of passages to list.", "K", least=1, limit=MOST_ROWS)
    ] = 20,
    *,
    sort: Annotated[
        str, Option("List the longest, or the most frequent.", choices=SORTS)
    ] = "length",
    places: Annotated[
        int, Option("The number of occurrences to show for each passage.", "K", least=0, limit=1000)
    ] = 3,
    threads: Threads = None,
) -> Repeats:
    """Find the `top` maximal repeats, by "length" or by "count", in one pass.

    A repeat is maximal if it would occur less often with one more token at either end.
    """
    summary, passages = _stream(index, min_length, top, sort, places, threads, None)
    return summary._replace(passages=list(passages))


@verb("crawl.mmk --min-length 50 --sort count", extends=repeats)
def answer(for_people: bool = False, **options: Any) -> Answer:
    """List the longest or the most frequent repeated passages."""
    found, passages = _stream(
        **arguments_for(repeats, options), shown=SHOWN if for_people else None
    )
    least, share = found.min_length, found.share
    return Answer(
        ["length", "count", "share", "text", "places"],
        map(_row, passages),
        {"min_length": least, "covered": found.covered, "share": share},
        cells={
            "text": clip,
            "share": Share,
            "places": lambda hits: ", ".join(map(place_cell, hits)),
        },
        remarks=[f"{share:.2%} of the corpus is in a repeat of {least:,} tokens or more."],
    )


def _row(repeat: Repeat) -> Fields:
    return {
        "length": repeat.length,
        "count": repeat.count,
        "share": repeat.share,
        "text": as_text(repeat.text),
        "places": [{name: getattr(hit, name) for name in PLACE} for hit in repeat.places],
    }


def _stream(
    index: Index,
    min_length: int | None,
    top: int,
    sort: str,
    places: int,
    threads: int | None,
    shown: int | None,
) -> tuple[Repeats, Iterator[Repeat]]:
    """Return the summary and a lazy iterator of passages, spelled up to `shown` tokens."""
    reader = reader_of(index)
    least, count = least_length(reader, min_length), min(top, reader.tokens)
    covered, found = maximal_repeats(reader, least, count, sort == "count", thread_count(threads))
    passages = (_repeat(reader, each, places, shown) for each in found)
    return Repeats([], least, covered, covered / reader.tokens), passages


def _repeat(reader: CorpusReader, found: MaximalRepeat, places: int, shown: int | None) -> Repeat:
    """Describe a repeat, taking its text from its first occurrence."""
    length, spelled = found.length, min(found.length, shown or found.length)
    covered, last, firsts = 0, -length, list[int]()
    for block in found.positions():
        covered += int(np.minimum(np.diff(block, prepend=last), length).sum())
        firsts += block[: max(places, 1) - len(firsts)].tolist()
        last = block[-1]
    hits = list(_hits(reader, firsts, spelled))
    is_given = hits and hits[0].char_start is not None
    text = hits[0].match if is_given else reader.codec.excerpt(found.symbols(spelled))
    return Repeat(text, length, found.count, covered / reader.tokens, hits[:places])


def _hits(reader: CorpusReader, positions: list[int], length: int) -> Iterator[Hit]:
    """Yield the hits at some positions. Those with equal text share one copy of it."""
    texts: dict[str, str] = {}
    for some in slices(len(positions), max(AT_ONCE // length, 1)):
        starts = np.array(positions[some])
        for hit in hits_at(reader, starts, np.full_like(starts, length), usual_width(reader)):
            yield hit._replace(match=texts.setdefault(hit.match, hit.match))
