"""Why a search may have found nothing, or not what was meant."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from ...support.hints import hint
from ...text.pattern_parser import with_groups
from ..readers.corpus_reader import CorpusReader
from ..readers.metadata_fields import known_values
from .hit_stream import HitStream
from .selection import Where, unmet

ESCAPED = re.compile(r"\\[^wdsb]|\*\{")  # less what only a regular expression would escape
HABIT = re.compile(r"[\[\]^$+{]|\.(?=\?)|\)[?*]|\\[wdsb]")
SHOWN, NAMED = 3, 10  # values: of those that documents have, and of those that none has


def may_be_pattern(query: object) -> bool:
    return isinstance(query, str) and ("*" in query or "|" in query)


def hint_at_syntax(pattern: str, found: HitStream) -> None:
    if grouped := with_groups(pattern):
        hint(
            f"The pattern was read as `{_clipped(grouped)}`; parentheses make a longer alternative,"
            " as in `(do not|never)`"
        )
    if (habit := HABIT.search(ESCAPED.sub("_", pattern))) and not found.total:
        hint(
            f"A pattern is no regular expression, so `{habit[0]}` has no special meaning; write"
            " (cat|dog) for either, and *{0,3} for a gap"
        )


def hint_at_values(reader: CorpusReader, where: Where) -> None:
    """A value that the search has not met may take a pass over the metadata."""
    for doubt in value_doubts(reader, unmet(reader, where)):
        hint(doubt)


def value_doubts(
    reader: CorpusReader | None, lacking: Mapping[str, Sequence[str]]
) -> Iterator[str]:
    for name, values in lacking.items():
        conditions = any_of([f"{name}={_clipped(value)}" for value in values])
        some = known_values(reader, name) if reader else ()
        known = [repr(_clipped(value, 60)) for value in islice(some, SHOWN)]
        examples = f"; its values are such as {', '.join(known)}" if known else ""
        yield f"No document has {conditions}{examples}"


def any_of(texts: Sequence[str]) -> str:
    more = [f"{len(texts) - NAMED:,} more"] if len(texts) > NAMED else []
    return " or ".join([*texts[:NAMED], *more])


def _clipped(text: str, length: int = 200) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
