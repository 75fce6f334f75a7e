"""Reading the options of a function from its signature, and checking a call against them.

Keywords that several functions share are written once, as the fields of a `TypedDict`. A function
takes them as `**options: Unpack[ThatDict]`.
"""

import inspect
from collections.abc import Callable, Collection, Mapping
from functools import cache, wraps
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, TypeVar, Union, Unpack, cast, get_args, get_origin

from ..errors import WrongTypeError
from .option import Default, Option

Call = TypeVar("Call", bound=Callable[..., Any])
Options = TypeVar("Options")

REQUIRED = inspect.Parameter.empty
LIBRARY_ONLY = Option("")


class Parameter(NamedTuple):
    name: str
    type: Any
    default: Any  # or REQUIRED
    option: Option  # LIBRARY_ONLY, if it is annotated with none
    kind: Any  # the option's, or else the type without None
    takes_none: bool

    @classmethod
    def of(cls, name: str, annotation: Any, default: Any) -> "Parameter":
        hint, *notes = get_args(annotation) if get_origin(annotation) is Annotated else [annotation]
        option = next((note for note in notes if isinstance(note, Option)), LIBRARY_ONLY)
        default = next((note.value for note in notes if isinstance(note, Default)), default)
        types = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
        kind = option.kind or types[0]
        return cls(name, hint, default, option, kind, default is None or NoneType in types)

    def checked(self, value: Any) -> Any:
        if self.option is LIBRARY_ONLY or (value is None and self.takes_none):
            return value
        return self.option.checked(self.name, value, self.kind)


@cache
def keywords_of(group: type) -> dict[str, Parameter]:
    """The fields of a `TypedDict`. A field's default is None unless it states one."""
    return {name: Parameter.of(name, hint, None) for name, hint in group.__annotations__.items()}


@cache
def named_parameters(function: Callable[..., Any]) -> dict[str, Parameter]:
    return {
        name: Parameter.of(name, each.annotation, each.default)
        for name, each in _signature(inspect.unwrap(function)).parameters.items()
        if each.kind is not each.VAR_KEYWORD
    }


def parameters_of(function: Callable[..., Any]) -> dict[str, Parameter]:
    """The named parameters, and then the keywords that `**options` stands for."""
    groups = (
        get_args(hint)[0]
        for hint in function.__annotations__.values()
        if get_origin(hint) is cast(object, Unpack)
    )
    group = next(groups, None)
    return named_parameters(function) | (keywords_of(group) if group else {})


def shows_keywords(function: Call) -> Call:
    """Have `help` and `inspect.signature` list every keyword, with plain types."""
    signature = _signature(function)
    kinds = {name: each.kind for name, each in signature.parameters.items()}
    shown = [
        inspect.Parameter(
            name, kinds.get(name, inspect.Parameter.KEYWORD_ONLY), default=default, annotation=hint
        )
        for name, hint, default, *_ in parameters_of(function).values()
    ]
    vars(function)["__signature__"] = signature.replace(parameters=shown)
    return function


def checked(function: Call) -> Call:
    """Check each named argument against its `Option`, whenever the function is called."""
    parameters = named_parameters(function)

    @wraps(shows_keywords(function))
    def call(*values: Any, **keywords: Any) -> Any:
        for name in keywords.keys() & parameters.keys():
            keywords[name] = parameters[name].checked(keywords[name])
        leading = map(Parameter.checked, parameters.values(), values)
        return function(*leading, *values[len(parameters) :], **keywords)

    return cast(Call, call)


def arguments_for(function: Callable[..., Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords that a call of the function would see: checked, and with their defaults."""
    parameters = named_parameters(function).items()
    return dict(given) | {
        name: each.checked(given[name]) if name in given else each.default
        for name, each in parameters
        if name in given or each.default is not REQUIRED
    }


def with_defaults(group: type[Options], given: Mapping[str, Any]) -> Options:
    """Check some keywords of a group, and fill in the others."""
    keywords, options = keywords_of(cast(type, group)), _defaults(cast(type, group)).copy()
    for name, value in given.items():
        if name not in keywords:
            refuse_unknown(group, given)
        options[name] = keywords[name].checked(value)
    return cast(Options, options)


def refuse_unknown(group: type, given: Collection[str]) -> None:
    known = keywords_of(group)
    if unknown := [name for name in given if name not in known]:
        raise WrongTypeError(f"There is no option {min(unknown)!r}; there are {', '.join(known)}.")


@cache
def _defaults(group: type) -> dict[str, object]:
    return {name: keyword.default for name, keyword in keywords_of(group).items()}


_signature = cache(inspect.signature)  # as it was before `shows_keywords`
