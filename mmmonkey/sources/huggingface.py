"""The folders that Hugging Face's `save_to_disk` writes."""

import json
from collections.abc import Mapping

from ..errors import InputError
from .files import Source, byte_blocks

STATE = "state.json"
OWN_FILES = (STATE, "dataset_info.json", "dataset_dict.json")


def data_files_among(files: Mapping[str, Source]) -> list[str] | None:
    """Given a folder's own files by name: those that hold its rows, if it is a saved dataset.

    Other Arrow files there are caches of `map` and `filter`, which would count the rows again.
    """
    if STATE not in files or "dataset_info.json" not in files:
        return None
    try:
        state = json.loads(b"".join(byte_blocks(files[STATE], text=True)))
        return [str(file["filename"]) for file in state["_data_files"]]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InputError(f"{files[STATE]} does not list the files of a saved dataset.") from None
