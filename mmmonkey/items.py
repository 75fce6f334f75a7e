"""Reading a file of texts to compare with an index."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .building.inputs import check_formats, find_inputs, read_inputs
from .building.options import parse_options
from .building.pipeline import Recipe
from .corpus.batch import Batch
from .corpus.units import Query
from .errors import PathLike, UsageError, as_paths
from .index import Index, contents_of

READING_OPTIONS = (
    "documents",
    "format",
    "field",
    "encoding",
    "errors",
    "dtype",
    "separator",
    "transcriber",
    "pages",
    "uncertain_spaces",
)


Paths = PathLike | Iterable[PathLike]


def read_items(index: Index, paths: Paths, **options: Any) -> Iterator[Query]:
    """The documents of files, cut as the index's input was. Empty ones are skipped.

    Takes those keywords of `build` that say how files are read and cut into documents.
    """
    return (item for _, item in numbered_items(index, paths, options))


def numbered_items(
    index: Index, paths: Paths, options: dict[str, Any], keep_spaces: bool = False
) -> Iterator[tuple[int, Query]]:
    """As `read_items`, each after the line that it, or its record, starts on."""
    chosen = parse_options(options, READING_OPTIONS)
    rules = chosen.rules(contents_of(index).members[0].rules._replace(lowercase=False))
    if keep_spaces:
        rules = rules._replace(spaces="keep")
    inputs, _ = find_inputs(list(map(Path, as_paths(paths))), Path(os.devnull), chosen)
    for source, form in inputs:
        if form == "index":
            raise UsageError(f"{source} is an index; give the texts themselves.")
    recipe = check_formats(Recipe(rules, None, chosen), inputs)
    return _documents(read_inputs(inputs, recipe, lambda _: None), rules.unit == "byte")


def _documents(batches: Iterable[Batch], as_bytes: bool) -> Iterator[tuple[int, Query]]:
    pieces: list[Any] = []
    for batch in batches:
        data = batch.data if batch.holds_ids else batch.data.tobytes()
        spans = zip(batch.starts.tolist(), batch.ends.tolist(), batch.lines.tolist(), strict=True)
        for span, (start, end, line) in enumerate(spans, 1):
            if not pieces:
                first_line = line
            pieces.append(data[start:end])
            if not batch.unfinished or span < len(batch.starts):
                item: Any = np.concatenate(pieces) if batch.holds_ids else b"".join(pieces)
                pieces = []
                if len(item):
                    yield first_line, item if batch.holds_ids or as_bytes else item.decode()
