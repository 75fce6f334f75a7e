"""The longest and the most frequent repeated passages."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..index import CorpusReader, Index, reader_of
from ..index.readers.positions import hits_at
from ..index.readers.results import Hit
from ..index.scans.maximal_repeats import MaximalRepeat, maximal_repeats
from ..support.argument_checks import one_of, whole_number
from ..support.arrays import Array
from ..support.threads import slices, thread_count
from .defaults import least_length, usual_width

SORTS = ("length", "count")
AT_ONCE = 1 << 16  # tokens to spell


class Repeat(NamedTuple):
    text: str | Array
    length: int
    count: int  # type: ignore[assignment]
    share: float  # of the corpus's tokens, inside its occurrences
    places: list[Hit]  # the first few


class Repeats(NamedTuple):
    passages: list[Repeat]
    min_length: int
    covered: int  # tokens inside any repeat of that length, whether it is listed or not
    share: float


def repeats(
    index: Index,
    min_length: int | None = None,
    top: int = 20,
    *,
    sort: str = "length",
    places: int = 3,
    threads: int | None = None,
) -> Repeats:
    """The `top` maximal repeats, by "length" or by "count". One pass, with a bit for each token.

    A repeat is maximal if it would occur less often with one more token at either end.
    """
    summary, passages = stream_repeats(
        index, min_length, top, sort=sort, places=places, threads=threads
    )
    return summary._replace(passages=list(passages))


def stream_repeats(
    index: Index,
    min_length: int | None,
    top: int,
    *,
    sort: str,
    places: int,
    threads: int | None,
    shown: int | None = None,
) -> tuple[Repeats, Iterator[Repeat]]:
    """The summary, and its passages one at a time, with the text of their first `shown` tokens."""
    reader = reader_of(index)
    one_of("sort", sort, SORTS)
    least = least_length(reader, min_length)
    count = min(whole_number("top", top, 1), reader.tokens)
    places = whole_number("places", places, 0)
    covered, found = maximal_repeats(reader, least, count, sort == "count", thread_count(threads))
    passages = (_repeat(reader, each, places, shown) for each in found)
    return Repeats([], least, covered, covered / reader.tokens), passages


def _repeat(reader: CorpusReader, found: MaximalRepeat, places: int, shown: int | None) -> Repeat:
    """Its text is that of its first place."""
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
    """Those that read alike share one copy of their text."""
    texts: dict[str, str] = {}
    for some in slices(len(positions), max(AT_ONCE // length, 1)):
        starts = np.array(positions[some])
        for hit in hits_at(reader, starts, np.full_like(starts, length), usual_width(reader)):
            yield hit._replace(match=texts.setdefault(hit.match, hit.match))
