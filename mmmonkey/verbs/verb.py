"""A verb is a function whose signature gives a command, an endpoint and an entry in the manual."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from types import MappingProxyType
from typing import Any, NamedTuple, get_args

from ..support.hints import collecting_hints
from ..support.table import Table
from .answer import Answer
from .option import Kind, Option
from .signature import LIBRARY_ONLY, REQUIRED, Call, Parameter, checked, parameters_of

INDEX = Option("The index.", "INDEX", Kind.INDEX, argument=True)

DECLARED: dict[str, "Verb"] = {}  # by the name of the module


class StandIn(NamedTuple):
    """How the command indexes a small text that is given in place of an index."""

    unit: str = "char"
    options: Mapping[str, Any] = MappingProxyType({})  # of the build, unless others are typed
    shares: tuple[str, ...] = ()  # the verb's own options that go to the build too


AS_LETTERS, AS_WORDS = StandIn("char"), StandIn("word")


class Verb(NamedTuple):
    name: str
    function: Callable[..., Any]
    help: str  # its first line is a summary
    examples: tuple[str, ...]  # each is what follows the verb's name on a command line
    options: dict[str, Parameter]
    stand_in: StandIn | None
    formats: tuple[str, ...]  # in which the command can print its rows
    gives_tokens: bool  # its rows have a `token`, whose ids the server can add

    def offered_by(self, interface: str) -> list[Parameter]:
        """The options that the "command" or the "server" takes."""
        hidden = (Kind.PATH, Kind.INDEXES) if interface == "server" else ()
        return [
            each
            for each in self.options.values()
            if each.option.only in (None, interface) and each.kind not in hidden
        ]

    @property
    def is_served(self) -> bool:
        """A verb that cannot do without a path is not."""
        return not any(
            each.kind in (Kind.PATH, Kind.INDEXES)
            and each.default is REQUIRED
            and not each.option.only
            for each in self.options.values()
        )

    @contextmanager
    def answer(self, given: dict[str, Any]) -> Iterator[Answer]:
        """Call the verb with the arguments that a user gave. Read its rows inside the block."""
        arguments = dict(given)
        for name, _, default, option, *_ in self.options.values():
            if option.only == "server" and default is REQUIRED:
                arguments.setdefault(name, None)  # the command has another way to give it
            if option.prepare and (value := given.get(name)) is not None:
                each = [
                    option.prepare(one, given) for one in (value if option.several else [value])
                ]
                arguments[name] = each if option.several else each[0]
        with collecting_hints() as hints:
            result = self.function(**arguments)
            if isinstance(result, Table):
                [row_type] = get_args(self.function.__annotations__["return"])
                result = Answer.of(row_type._fields, result)
            yield (result or Answer())._replace(hints=hints)


def verb(
    *examples: str,
    extends: Callable[..., Any] | None = None,
    stand_in: StandIn | None = AS_LETTERS,
    formats: tuple[str, ...] = ("json", "csv"),
    gives_tokens: bool = False,
) -> Callable[[Call], Call]:
    """Declare the verb that this module is named for. Its docstring is the help.

    A library function that returns a `Table` can be the verb itself. Any other verb is a function
    that returns an `Answer`. If it `extends` a library function, it has that function's options as
    well as its own, and receives those that were given in `**options`. If it has the parameter
    `for_people`, the command sets that when it will print neither JSON nor CSV.
    """

    def declare(function: Call) -> Call:
        inherited = parameters_of(extends) if extends else {}
        options = {}
        for name, each in (inherited | parameters_of(function)).items():
            if each.option is LIBRARY_ONLY and name in inherited:
                each = inherited[name]._replace(default=each.default)
            if each.option is LIBRARY_ONLY and name == "index":
                each = each._replace(option=INDEX, kind=Kind.INDEX)
            if each.option is not LIBRARY_ONLY:
                options[name] = each
        call, name = checked(function), function.__module__.rpartition(".")[2]
        help = inspect.cleandoc(function.__doc__ or "")
        DECLARED[function.__module__] = Verb(
            name, call, help, examples, options, stand_in, formats, gives_tokens
        )
        return call

    return declare
