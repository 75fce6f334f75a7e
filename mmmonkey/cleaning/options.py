"""The keywords of `clean`, checked before any input is read."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

import numpy as np

from ..errors import UsageError, WrongTypeError
from ..index import Index
from ..index.queries.selection import Where
from ..items import Paths
from ..messages import option
from ..search.defaults import LONGEST
from ..sources.options import TextOptions
from ..support.argument_checks import PathLike, one_of, real_number, true_or_false, whole_number
from ..text.rules import Rules
from ..text.units import TextOrIds
from ..text.units.integers import parse_ids
from ..verbs.signature import Keyword, keywords_of, with_defaults
from .rules.cut_repeats import CUT_AT


class CleaningOptions(TextOptions, total=False):
    """Those of `TextOptions` are for a corpus of files, and for the test files."""

    duplicates: Annotated[bool, Keyword(False)]
    near: float | None
    cut_repeats: Annotated[bool, Keyword(False)]
    cut_at: str | None
    cut_length: int | None
    seen: Index | PathLike | Iterable[Index | PathLike] | None
    min_length: int | None
    against: Paths | None
    drop: Where | None
    drop_query: TextOrIds | Iterable[TextOrIds] | None
    log: PathLike | None
    out_field: str | None
    overwrite: Annotated[bool, Keyword(False)]
    memory: int | str | None
    threads: int | None
    progress: Annotated[bool, Keyword(False)]


def cleaning_options(given: Mapping[str, Any]) -> CleaningOptions:
    """With every default filled in."""
    options = with_defaults(CleaningOptions, given)
    for name in "duplicates", "cut_repeats", "overwrite":
        true_or_false(name, options.get(name))
    if options["near"] is not None and not 0 < real_number("share", options["near"]) <= 1:
        raise UsageError(
            f"{option('near')} takes a share above 0 and up to 1, not {options['near']}."
        )
    if not isinstance(options["out_field"], str | None) or options["out_field"] == "":
        raise WrongTypeError(f"{option('out_field')} takes the name of a field.")
    if options["cut_at"] is not None:
        one_of("place to cut at", options["cut_at"], CUT_AT)
    for length in options["cut_length"], options["min_length"]:
        whole_number("length", 1 if length is None else length, 1, LONGEST)
    chosen = is_chosen(options)
    for name in "cut_at", "cut_length":
        if name in chosen and "cut_repeats" not in chosen:
            raise UsageError(f"{option(name)} needs {option('cut_repeats', True)}.")
    if "min_length" in chosen and "against" not in chosen:
        raise UsageError(
            f"{option('min_length')} is for test items, so it needs {option('against')}; the"
            f" shortest repeat to cut is {option('cut_length')}."
        )
    if "seen" in chosen and not chosen & {"duplicates", "near", "cut_repeats"}:
        raise UsageError(
            f"{option('seen')} needs {option('duplicates', True)}, {option('near')} or"
            f" {option('cut_repeats', True)}."
        )
    return options


def is_chosen(options: Mapping[str, Any]) -> set[str]:
    """The names of those that are not at their defaults."""
    return {
        name
        for name, keyword in keywords_of(CleaningOptions).items()
        if isinstance(value := options[name], np.ndarray) or value not in (keyword.default, (), [])
    }


def queries_in(given: Any, rules: Rules) -> list[str | list[int]]:
    """Phrases and runs of ids, from one or from a list of them."""
    queries = list(given) if np.iterable(given) and not isinstance(given, (str, bytes)) else [given]
    if queries and isinstance(queries[0], (int, np.integer)):
        queries = [queries]
    return [_query(query, rules) for query in queries]


def _query(query: Any, rules: Rules) -> str | list[int]:
    if isinstance(query, bytes) and rules.traits.is_raw:
        return query.decode(errors="surrogateescape")
    if isinstance(query, str):
        return query if rules.traits.takes_text else parse_ids(query)
    if not rules.traits.takes_ids or not np.iterable(query):
        raise WrongTypeError(f"A phrase to remove is text, not {type(query).__name__}.")
    return [whole_number("id", each, 0, 2**63 - 1) for each in query]
