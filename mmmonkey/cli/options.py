"""Turning the options that a verb declares into the parameters of its command."""

from typing import Any

import click

from ..messages import flag_of, in_flags
from ..sources.options import ReadingOptions, TextOptions
from ..verbs.option import Kind, Option
from ..verbs.signature import REQUIRED, Parameter, keywords_of
from ..verbs.verb import Verb
from .parameters import IndexPaths, OnePath, Paths, SingleOption, any_order, as_typed

TYPES: dict[Any, Any] = {
    int: int,
    float: float,
    Kind.ORDER: any_order,
    **dict.fromkeys([str, Kind.QUERY, Kind.WHERE], as_typed),
    **dict.fromkeys([Kind.PATH, Kind.TEXTS, Kind.BAGS], OnePath()),
    **dict.fromkeys([Kind.INDEX, Kind.INDEXES, Kind.CORPORA], IndexPaths()),
}
FORMATS = {
    "json": "Print a JSON object on each line, at full precision.",
    "csv": "Print CSV that is safe to open in a spreadsheet.",
}


def own_options(verb: Verb) -> list[Parameter]:
    """List a verb's options, plus the options for reading files if it takes texts."""
    own = verb.offered_by("command")
    reads_file = any(each.kind is Kind.TEXTS for each in own)
    return [*own, *(keywords_of(ReadingOptions).values() if reads_file else ())]


def stand_in_options(verb: Verb) -> list[Parameter]:
    """List the build options for a text given in place of an index. Help shows only two."""
    own = {each.name: each.kind for each in own_options(verb)}
    if verb.stand_in is None or not {Kind.INDEX, Kind.INDEXES} & set(own.values()):
        return []
    shown = {
        "unit": "The unit of a text in place of INDEX, which takes all the options of build.",
        "lowercase": "Put such a text in lower case.",
    }
    return [
        each._replace(
            option=each.option._replace(
                help=shown.get(name, ""), metavar="U", usual=verb.stand_in.unit * (name == "unit")
            )
        )
        for name, each in keywords_of(TextOptions).items()
        if name not in own
    ]


def format_flags(verb: Verb) -> list[click.Parameter]:
    return [click.Option([f"--{name}"], is_flag=True, help=FORMATS[name]) for name in verb.formats]


def click_parameter(parameter: Parameter) -> click.Parameter:
    """Make a click parameter. It has no default, since the verb's function supplies that."""
    option, name = parameter.option, parameter.name
    several = option.several or parameter.kind is Kind.WHERE
    if option.argument:
        return _argument(parameter, option)
    shared: dict[str, Any] = {"help": help_for(parameter), "hidden": not option.help}
    flags = [*(option.flags or [flag_of(name)]), name]
    if parameter.kind is bool:
        return click.Option(flags, is_flag=True, **shared)
    kind = click.Option if several else SingleOption
    return kind(flags, type=_type(parameter), multiple=several, metavar=option.metavar, **shared)


def help_for(parameter: Parameter) -> str:
    option, default = parameter.option, parameter.default
    is_repeated = not option.argument and (option.several or parameter.kind is Kind.WHERE)
    text = in_flags(option.help) + " May be repeated." * is_repeated
    has_value = default is not REQUIRED and type(default) in (int, float, str)
    usual = option.usual or (str(default) if has_value else "")
    return f"{text}  [default: {usual}]" if usual else text


def _argument(parameter: Parameter, option: Option) -> click.Argument:
    is_required = parameter.default is REQUIRED
    is_path = isinstance(type_ := _type(parameter), click.Path)
    # A verb makes its paths optional only so that it can say which of them is missing.
    looks_optional = not (is_required or (is_path and option.several))
    name = f"[{option.metavar}]" if looks_optional else option.metavar
    return (Paths if is_path and option.several else click.Argument)(
        [parameter.name],
        is_required,
        type=type_,
        nargs=-1 if option.several else 1,
        metavar=option.metavar and f"{name}{'...' * option.several}",
    )


def _type(parameter: Parameter) -> Any:
    option = parameter.option
    return click.Choice(option.choices) if option.choices else option.parse or TYPES[parameter.kind]
