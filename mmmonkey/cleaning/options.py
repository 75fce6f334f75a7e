"""The options of `clean`, which are checked before any input is read."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

import numpy as np

from ..contamination.judge import ANY_MATCH, Similarity
from ..errors import UsageError, WrongTypeError
from ..index import Index
from ..index.queries.options import Where
from ..items import Paths
from ..messages import option
from ..search.defaults import LONGEST, MinLength
from ..sources.options import TextOptions
from ..support.argument_checks import PathLike, positive_share, whole_number
from ..text.rules import Rules
from ..text.units import TextOrIds
from ..text.units.integers import parse_ids
from ..verbs.option import Default, Kind, Memory, Option, Threads
from ..verbs.signature import keywords_of, with_defaults
from .rules.cut_repeats import CUT_AT


class CleaningOptions(TextOptions, total=False):
    """The options of `clean`. The inherited ones apply to a corpus of files and to test files."""

    drop: Annotated[
        Where | None,
        Option(
            "Remove the documents with this source, number or metadata.", "FIELD=VALUE", Kind.WHERE
        ),
    ]
    drop_query: Annotated[
        TextOrIds | Iterable[TextOrIds] | None,
        Option(
            "Remove the documents whose text or metadata has this phrase, in any case or spacing.",
            "TEXT",
            str,
            several=True,
        ),
    ]
    against: Annotated[
        Paths | None,
        Option(
            "Remove the documents into which an item of this test file or folder has leaked.",
            "FILE",
            Kind.PATH,
            several=True,
        ),
    ]
    similarity: Similarity
    any_match: Annotated[bool, Default(False), ANY_MATCH]
    min_length: MinLength
    duplicates: Annotated[
        bool, Default(False), Option("Remove the documents that have the text of an earlier one.")
    ]
    near: Annotated[
        float | None,
        Option(
            "Remove documents at least this like an earlier one, by Jaccard similarity of 5-grams.",
            "SHARE",
        ),
    ]
    cut_repeats: Annotated[
        bool, Default(False), Option("Cut the passages that an earlier document has too.")
    ]
    cut_at: Annotated[
        str | None,
        Option(
            "Cut only whole lines or paragraphs, or else any tokens.",
            usual="line",
            choices=CUT_AT,
            noun="place to cut at",
        ),
    ]
    cut_length: Annotated[
        int | None,
        Option(
            "The shortest repeat to cut, in tokens.",
            "L",
            usual="50; 200 letters or bytes",
            least=1,
            most=LONGEST,
            noun="length",
        ),
    ]
    seen: Annotated[
        Index | PathLike | Iterable[Index | PathLike] | None,
        Option(
            "An index, or files, that count as earlier documents and are not written.",
            "CORPUS",
            Kind.INDEXES,
            several=True,
        ),
    ]
    log: Annotated[
        PathLike | None, Option("Write a line of JSON here for each removal.", "FILE", Kind.PATH)
    ]
    out_field: Annotated[str | None, Option("Give the text field this name in the output.", "NAME")]
    overwrite: Annotated[
        bool, Default(False), Option("Let the output replace an existing file of its kind.")
    ]
    memory: Memory
    threads: Threads
    progress: Annotated[bool, Default(False)]


def cleaning_options(given: Mapping[str, Any]) -> CleaningOptions:
    """Check the options, and fill in their defaults."""
    options = with_defaults(CleaningOptions, given)
    for name in "near", "similarity":
        if options[name] is not None:
            positive_share(name, options[name])
    if not isinstance(options["out_field"], str | None) or options["out_field"] == "":
        raise WrongTypeError(f"{option('out_field')} takes the name of a field.")
    chosen = is_chosen(options)
    for name in "cut_at", "cut_length":
        if name in chosen and "cut_repeats" not in chosen:
            raise UsageError(f"{option(name)} needs {option('cut_repeats', True)}.")
    if "min_length" in chosen and "against" not in chosen:
        raise UsageError(
            f"{option('min_length')} is for test items, so it needs {option('against')}; the"
            f" shortest repeat to cut is {option('cut_length')}."
        )
    for name in "similarity", "any_match":
        if name in chosen and "against" not in chosen:
            raise UsageError(f"{option(name)} is for test items, so it needs {option('against')}.")
    if "seen" in chosen and not chosen & {"duplicates", "near", "cut_repeats"}:
        raise UsageError(
            f"{option('seen')} needs {option('duplicates', True)}, {option('near')} or"
            f" {option('cut_repeats', True)}."
        )
    return options


def is_chosen(options: Mapping[str, Any]) -> set[str]:
    """Return the names of the options that differ from their defaults."""
    return {
        name
        for name, keyword in keywords_of(CleaningOptions).items()
        if isinstance(value := options[name], np.ndarray) or value not in (keyword.default, (), [])
    }


def queries_in(given: Any, rules: Rules) -> list[str | list[int]]:
    """Convert one query, or a list of them, to a list of phrases and id sequences."""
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
