"""Hints on why a search may have found nothing, or not what was meant."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from ...support.hints import hint
from ...verbs.cells import clip
from ..readers.corpus_reader import CorpusReader
from ..readers.metadata_fields import known_values
from .options import Where
from .selection import unmet

SHOWN, NAMED = 3, 10  # how many of a field's known values a hint lists, and how many missing


def hint_at_values(reader: CorpusReader, where: Where) -> None:
    """Hint at values in `where` that no document has. This may scan the metadata."""
    for doubt in value_doubts(reader, unmet(reader, where)):
        hint(doubt)


def value_doubts(
    reader: CorpusReader | None, lacking: Mapping[str, Sequence[str]]
) -> Iterator[str]:
    for name, values in lacking.items():
        conditions = any_of([f"{name}={clip(value, 200)}" for value in values])
        some = known_values(reader, name) if reader else ()
        known = [repr(clip(value)) for value in islice(some, SHOWN)]
        examples = f"; its values are such as {', '.join(known)}" if known else ""
        yield f"No document has {conditions}{examples}"


def any_of(texts: Sequence[str]) -> str:
    more = [f"{len(texts) - NAMED:,} more"] if len(texts) > NAMED else []
    return " or ".join([*texts[:NAMED], *more])
