"""The packages that parse markup, which are optional."""

from typing import Any

from ...errors import MissingExtraError
from ...messages import option
from ...support.argument_checks import import_extra

MODULES = {"html": "selectolax.lexbor", "xml": "lxml.etree", "warc": "fastwarc.warc"}
AS_IT_IS = f"to index the markup as it is, use {option('format', 'text')}."


def parser_for(form: str, source: object) -> Any:
    """Import the parser of a format. Each is installed by the extra of the format's name."""
    try:
        return import_extra(MODULES[form], form)
    except MissingExtraError as error:
        need = str(error).removeprefix("This").removesuffix(".")
        raise MissingExtraError(
            f"{source} is {form.upper()}, which{need}; or, " + AS_IT_IS
        ) from None
