"""The options of every verb that takes a query. A new kind of query adds its own option here."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, TypeAlias, TypedDict

from ...support.argument_checks import is_given
from ...text.units import TextOrIds
from ...text.units.integers import parse_ids
from ...verbs.option import Default, Kind, Option

Where: TypeAlias = Mapping[str, Any] | Iterable[str] | str


class MatchOptions(TypedDict, total=False):
    pattern: Annotated[
        bool,
        Default(False),
        Option("Read each query as a pattern, such as 'the *{0,2} (cat|dog) un*able'."),
    ]
    ignore_case: Annotated[
        bool, Default(False), Option("Match in any case.", flags=("-i", "--ignore-case"))
    ]
    edits: Annotated[
        int | None,
        Option(
            "Also match with up to this many tokens added, dropped or replaced.",
            "K",
            least=0,
            noun="number of edits",
        ),
    ]
    where: Annotated[
        Where | None,
        Option(
            "Search only documents whose field has this value, or any of several.",
            "FIELD=VALUE",
            Kind.WHERE,
        ),
    ]


def is_phrase(options: Mapping[str, Any]) -> bool:
    """Return whether the options make the query an exact phrase."""
    is_loose = options.get("pattern") or options.get("ignore_case")
    return not is_loose and options.get("edits") is None


def is_plain(options: Mapping[str, Any]) -> bool:
    """Return whether the query is an exact phrase with no filter, which takes only one search."""
    return is_phrase(options) and not is_given(options.get("where"))


def as_query(typed: TextOrIds, arguments: Mapping[str, Any]) -> TextOrIds:
    """Parse a typed phrase such as "15 496" as token ids, if the index takes only ids."""
    takes_text = arguments["index"].reader.rules.traits.takes_text
    if takes_text or not isinstance(typed, str) or not is_phrase({**arguments, "edits": None}):
        return typed
    return parse_ids(typed)


def query_option(help: str, metavar: str = "QUERY", **more: Any) -> Option:
    return Option(help, metavar, Kind.QUERY, prepare=as_query, **more)
