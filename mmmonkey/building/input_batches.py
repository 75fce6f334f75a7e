"""Reading a build's inputs, which may be existing indexes as well as source files."""

import os
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from ..sources.formats import COLUMNAR_FORMATS
from ..sources.input_finder import Input
from ..sources.left_out import LeftOut
from ..sources.readers import read_inputs
from ..sources.source_file import Advance
from ..storage.index_file import IndexFile
from ..support.argument_checks import PathLike
from ..support.threads import thread_count
from ..text.batch_drafts import Draft
from .index_input import index_batches
from .options import BuildOptions
from .pipeline import Recipe
from .target import is_same_file


def input_batches(
    inputs: list[Input], recipe: Recipe, advance: Advance, leave_out: Callable[[LeftOut], None]
) -> Iterator[Draft]:
    for are_indexes, same in groupby(inputs, lambda item: item.format == "index"):
        if are_indexes:
            for item in same:
                file = IndexFile(str(item.source.path))
                threads = thread_count(recipe.options["threads"])
                yield from index_batches(file, advance, latest=recipe.rules, threads=threads)
        else:
            yield from read_inputs(same, recipe.rules, recipe.options, advance, leave_out)


def extras_for(inputs: list[Input], recipe: Recipe) -> set[str]:
    """Return the names of the large optional libraries that these inputs will load."""
    extras = {"parquet" for item in inputs if item.format in COLUMNAR_FORMATS}
    if recipe.rules.traits.is_subword:
        extras.add("tokenizer")
    return extras


def files_behind(inputs: list[Input], options: BuildOptions, target: Path) -> list[PathLike]:
    """List every file that a build copies from, except an index that is rebuilt in place."""
    files: list[PathLike] = [
        source.location
        for item in inputs
        if not (item.format == "index" and is_same_file(item.source.path, target))
        for source in item.sources()
    ]
    for path in options["tokenizer"], options["glyphs"]:
        if isinstance(path, (str, os.PathLike)) and os.path.exists(path):
            files.append(Path(path, "tokenizer.json") if os.path.isdir(path) else Path(path))
    return files
