"""The keywords of a build, checked before any input is read."""

from collections.abc import Mapping
from typing import Annotated, Any

from ..errors import WrongTypeError
from ..sources.options import TextOptions, check_text_options
from ..storage.schema import USUAL_ORDER
from ..support.argument_checks import true_or_false, whole_number
from ..verbs.signature import Keyword, with_defaults


class IndexingOptions(TextOptions, total=False):
    """Those that also suit a text which is indexed only to be measured."""

    memory: int | str | None
    progress: Annotated[bool, Keyword(False)]


class BuildOptions(IndexingOptions, total=False):
    order: Annotated[int, Keyword(USUAL_ORDER)]
    compact: Annotated[bool, Keyword(False)]
    overwrite: Annotated[bool, Keyword(False)]
    threads: int | None
    scheduler: str | None


def build_options(given: Mapping[str, Any]) -> BuildOptions:
    """Checked, and with every default filled in."""
    options = with_defaults(BuildOptions, given)
    whole_number("order", options["order"], 1, 2**32)
    true_or_false("compact", options["compact"])
    true_or_false("overwrite", options["overwrite"])
    if not isinstance(options["scheduler"], str | None):
        raise WrongTypeError("The scheduler must be a string.")
    check_text_options(options)
    return options
