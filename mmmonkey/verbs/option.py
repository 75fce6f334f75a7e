"""What a signature says about one parameter, beyond its type and its default."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Annotated, Any, Literal, NamedTuple

from ..support.argument_checks import one_of, true_or_false, whole_number

# The server's limits on one request, where several verbs share them.
MOST_ROWS, HIGHEST_ORDER = 1_000_000, 1000


class Kind(Enum):
    """Values that the command and the server each take in a form of their own."""

    INDEX = auto()  # an open index: a path for the command, and a name for the server
    INDEXES = auto()  # the paths of indexes that the verb opens itself
    CORPORA = auto()  # indexes or texts: paths for the command, and names for the server
    PATH = auto()  # a file or a folder, which a request may never name
    QUERY = auto()  # text, or ids
    TEXTS = auto()  # documents: a file for the command, and a list for the server
    BAGS = auto()  # a file for the command, and an object for the server
    WHERE = auto()  # conditions on the documents' fields
    ORDER = auto()  # a whole number, or infinity


class Option(NamedTuple):
    """Annotates a parameter that the command and the server offer. Any other is the library's."""

    help: str
    metavar: str | None = None  # what stands for the value in help
    kind: Kind | type | None = None  # needed unless the type is bool, int, float or str
    several: bool = False  # it takes a list, so its flag may be repeated
    usual: str = ""  # what happens by default, where the default value does not say

    # The library checks these.
    least: int | None = None  # a whole number is checked if it has one
    most: int = 2**62
    choices: tuple[str, ...] = ()
    noun: str = ""  # how an error names the value, if not by its keyword

    only: Literal["command", "server"] | None = None
    argument: bool = False  # the command takes it by position
    flags: tuple[str, ...] = ()  # in place of the one that is made from its keyword
    parse: Callable[[str], Any] | None = None  # reads what is typed after the flag
    limit: int | None = None  # the most that a request may ask for, if that is less than `most`
    # Turns a user's value into the library's, given the other arguments.
    prepare: Callable[[Any, Mapping[str, Any]], Any] | None = None

    def checked(self, name: str, value: Any, kind: object) -> Any:
        if self.kind is not None:  # it takes values of several types, which its function checks
            return value
        noun = self.noun or name
        if kind is bool:
            true_or_false(noun, value)
        elif self.choices:
            one_of(noun, value, self.choices)
        elif self.least is not None:
            return whole_number(noun, value, self.least, self.most)
        return value


class Default(NamedTuple):
    """Annotates a field of a `TypedDict`, which cannot have a default of its own."""

    value: object


def seed_option(of_what: str) -> Option:
    return Option(f"The same seed gives the same {of_what}.", "S", least=0, most=2**64 - 1)


def order_option(help: str, usual: str = "", **more: Any) -> Option:
    return Option(help, "N", usual=usual, flags=("-n", "--order"), limit=HIGHEST_ORDER, **more)


Threads = Annotated[
    int | None, Option("The number of threads to use.", "T", usual="every core", only="command")
]
Scheduler = Annotated[
    str | None,
    Option("Have the workers of this Dask scheduler do the work.", "ADDRESS", only="command"),
]
Memory = Annotated[
    int | str | None,
    Option(
        "The memory to use, such as 2G.",
        "SIZE",
        str,
        usual="most of what is free",
        only="command",
    ),
]

IDS = Option("Also give the ids that find exactly these tokens.", only="server")
