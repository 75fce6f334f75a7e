"""The options of a build, which are checked before any input is read."""

from collections.abc import Mapping
from typing import Annotated, Any

from ..errors import WrongTypeError
from ..sources.options import TextOptions, check_text_options
from ..storage.schema import USUAL_ORDER
from ..verbs.option import Default, Memory, Option, Scheduler, Threads, order_option
from ..verbs.signature import with_defaults


class IndexingOptions(TextOptions, total=False):
    """The build options that also apply to a text that is indexed only to be measured."""

    memory: Memory
    progress: Annotated[bool, Default(False)]


class BuildOptions(IndexingOptions, total=False):
    order: Annotated[
        int,
        Default(USUAL_ORDER),
        order_option(
            "The default order of other verbs. Any other order works too.",
            least=1,
            most=2**32,
        ),
    ]
    compact: Annotated[
        bool, Default(False), Option("Write a file smaller than the text, with slower queries.")
    ]
    overwrite: Annotated[
        bool, Default(False), Option("Allow replacing an index, when the inputs are indexes.")
    ]
    threads: Threads
    scheduler: Scheduler


def build_options(given: Mapping[str, Any]) -> BuildOptions:
    """Check the options, and fill in their defaults."""
    options = with_defaults(BuildOptions, given)
    if not isinstance(options["scheduler"], str | None):
        raise WrongTypeError("The scheduler must be a string.")
    check_text_options(options)
    return options
