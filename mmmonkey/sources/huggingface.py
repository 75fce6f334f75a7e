"""The folders that Hugging Face's `save_to_disk` writes."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from ..errors import InputError
from .source_file import Source, byte_blocks

STATE = "state.json"
OWN_FILES = (STATE, "dataset_info.json", "dataset_dict.json")


def data_files_among(files: Mapping[str, Source]) -> list[str] | None:
    """Return the data files of a saved dataset, or None if the folder's `files` are not one.

    Other Arrow files there are caches of `map` and `filter`, which would count the rows again.
    """
    if STATE not in files or "dataset_info.json" not in files:
        return None
    try:
        state = json.loads(b"".join(byte_blocks(files[STATE], text=True)))
        return [str(file["filename"]) for file in state["_data_files"]]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InputError(f"{files[STATE]} does not list the files of a saved dataset.") from None


def own_files_beside(data_files: Iterable[Source]) -> list[Source]:
    """Return the metadata files that `load_from_disk` needs, if they are in the input folder."""
    found: dict[PurePosixPath, Path] = {}
    for source in data_files:
        names = PurePosixPath(source.name).parents[:-1]
        for folder, name in zip(source.path.parents[:2], names, strict=False):
            found |= {name / own: folder / own for own in OWN_FILES if (folder / own).is_file()}
    return [Source(path, str(name)) for name, path in found.items()]
