"""Deriving a request schema from each verb's options, and a verb's arguments from a request."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, create_model

from ..catalog import MODULES, verb_named
from ..index.queries.options import as_query
from ..messages import in_keywords
from ..verbs.option import IDS, MOST_ROWS, Kind
from ..verbs.signature import REQUIRED, Parameter
from ..verbs.verb import Verb
from .corpora import Corpora

EXACT = 2**53  # the largest integer that every client's JSON parser holds exactly
MOST_LISTED = 16  # indexes or orders to compare
STRICT = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

Query = Annotated[
    str | list[Annotated[int, Field(ge=0, le=EXACT)]], Field(union_mode="left_to_right")
]
Queries = Annotated[list[Query], Field(max_length=MOST_ROWS)]
Value = str | bool | int | float | None
TYPES: dict[Any, Any] = {
    Kind.INDEX: str,
    Kind.QUERY: Query,
    Kind.TEXTS: Queries,
    Kind.BAGS: dict[str, list[str]],  # never a string, which the library would take for a path
    Kind.WHERE: dict[str, Value | list[Value]] | list[str],
}


class Request(NamedTuple):
    verb: Verb
    keywords: dict[str, Any]  # only those that the body has

    def arguments(self, corpora: Corpora) -> dict[str, Any]:
        """Return the verb's arguments, with open indexes in place of their names."""
        arguments = {
            name: each for name, each in self.keywords.items() if name in self.verb.options
        }
        index = corpora.named(self.keywords.get("index"))
        for name, each in self.verb.options.items():
            if name == "index":
                arguments[name] = index
            elif each.kind is Kind.INDEX and arguments.get(name) is not None:
                arguments[name] = corpora.named(arguments[name])
            elif each.kind is Kind.CORPORA:
                arguments[name] = [index, *map(corpora.named, self.keywords.get("others", ()))]
            elif each.kind is Kind.TEXTS and arguments.get(name):
                arguments[name] = [as_query(text, {"index": index}) for text in arguments[name]]
        return arguments


def request_from(name: str, body: bytes) -> Request:
    """Parse a request's body, or raise pydantic's `ValidationError`."""
    model = MODELS[name].model_validate_json(body or b"{}")
    return Request(VERBS[name], {key: getattr(model, key) for key in model.model_fields_set})


def _model_of(verb: Verb) -> type[BaseModel]:
    fields: dict[str, Any] = {
        "index": (str | None, Field(None, description="Its name, if the server has several."))
    }
    for each in verb.offered_by("server"):
        if each.kind is Kind.CORPORA:
            others: Any = Field(
                [], max_length=MOST_LISTED, description="The names of further indexes."
            )
            fields["others"] = list[str], others
        elif each.name != "index":
            fields[each.name] = _field(each)
    if verb.gives_tokens:
        fields["ids"] = bool, Field(False, description=IDS.help)
    return create_model(verb.name, __config__=STRICT, __doc__=verb.help, **fields)


def _field(parameter: Parameter) -> tuple[Any, Any]:
    option, kind, default = parameter.option, _type(parameter), parameter.default
    described = in_keywords(option.help) + (f" Default: {option.usual}." if option.usual else "")
    if default is REQUIRED:
        return kind, Field(description=described)
    return kind | None if parameter.takes_none else kind, Field(default, description=described)


def _type(parameter: Parameter) -> Any:
    option, kind = parameter.option, parameter.kind
    most = option.limit or (EXACT if option.most == 2**62 else option.most)
    whole: Any = Annotated[int, Field(ge=option.least or 0, le=most)]
    if option.choices:
        return Literal[option.choices]
    if kind is Kind.QUERY and option.several:
        return Queries
    numbers = {
        int: whole,
        Kind.ORDER: whole | Literal["inf"],
        list[int]: Annotated[list[whole], Field(max_length=MOST_LISTED)],
    }
    return (TYPES | numbers).get(kind, kind)


VERBS = {verb.name: verb for verb in map(verb_named, MODULES) if verb.is_served}
MODELS = {name: _model_of(verb) for name, verb in VERBS.items()}
