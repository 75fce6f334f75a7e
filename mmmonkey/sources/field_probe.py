"""Trying whether some files have a field, by reading their first records."""

from ..errors import InputError
from ..text.batch_drafts import finished
from ..text.rules import Rules
from .input_finder import Input
from .options import TextOptions
from .readers import read_inputs
from .source_file import unheeded

ANY_VALUE = Rules(unit="tokenizer", verbatim=True)  # this unit accepts both text and ids


def has_text_in(inputs: list[Input], options: TextOptions, field: str) -> bool:
    """Return whether the field holds anything. It raises the readers' error if it is missing."""
    trial: TextOptions = {**options, "field": field, "errors": "replace"}
    drafts = read_inputs(inputs, ANY_VALUE, trial, unheeded, lambda _: None)
    return any((batch.ends > batch.starts).any() for batch in finished(drafts))


def complaint_about(item: Input, options: TextOptions, field: str) -> InputError | None:
    try:
        has_text_in([item._replace(loose=False)], options, field)
    except InputError as error:
        return error
    return None
