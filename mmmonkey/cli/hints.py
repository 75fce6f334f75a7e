"""Why a search may have found nothing, or not what was meant."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from ..answers.rows import Rows
from ..index import Index
from ..index.fields import known_values
from ..index.selection import unmet
from .output import clip, tell_after

ESCAPED = re.compile(r"\\[^wdsb]|\*\{")  # less what only a regular expression would escape
GROUP = re.compile(r"\((?=[^()\s]*\|[^()\s]*\))")
HABIT = re.compile(r"[()\[\]^$+{]|\.(?=\*)|\\[wdsb]")
SHOWN, NAMED = 3, 10  # values: of those that documents have, and of those that none has


def may_be_pattern(query: str) -> bool:
    return "*" in query or "|" in query


def query_hints(has_hits: Mapping[str, bool], are_patterns: bool) -> Iterator[str]:
    """At most one, however many the queries are."""
    hints = (_hint(query, found, are_patterns) for query, found in has_hits.items())
    return islice(filter(None, hints), 1)


def where_hints(index: Index, where: Sequence[str]) -> Iterator[str]:
    """A value that the search has not met may take a pass over the metadata."""
    return value_hints(index, unmet(index.contents, where))


def value_hints(index: Index | None, lacking: Mapping[str, Sequence[str]]) -> Iterator[str]:
    for name, values in lacking.items():
        conditions = any_of([f"{name}={clip(value, 200)}" for value in values])
        some = known_values(index.contents, name) if index else ()
        known = [repr(clip(value)) for value in islice(some, SHOWN)]
        examples = f"; its values are such as {', '.join(known)}" if known else ""
        yield f"No document has {conditions}{examples}."


def any_of(texts: Sequence[str]) -> str:
    more = [f"{len(texts) - NAMED:,} more"] if len(texts) > NAMED else []
    return " or ".join([*texts[:NAMED], *more])


def with_hint(answer: Rows, query: str, is_pattern: bool) -> Rows:
    """For rows of which there are none unless the query has hits."""
    rows = iter(answer.rows)
    first = list(islice(rows, 1))
    tell_after(*query_hints({query: bool(first)}, is_pattern))
    return Rows(answer.columns, chain(first, rows))


def _hint(query: str, has_hits: bool, is_pattern: bool) -> str | None:
    if not is_pattern:
        return "For a pattern, add --pattern." if may_be_pattern(query) and not has_hits else None
    # `(a|b)` is "(a" or "b)", so even its hits are seldom those that were meant.
    if habit := (GROUP if has_hits else HABIT).search(ESCAPED.sub("_", query)):
        return (
            f"A pattern is no regular expression, so `{habit[0]}` has no special meaning; write"
            " cat|dog for either, and *{0,3} for a gap."
        )
    return None
