"""`build` and `build_from`."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Array
from ..corpus.batch import Batch
from ..corpus.documents import Record, record_batches, tidy_record
from ..corpus.files import Source
from ..corpus.ids import id_batches
from ..corpus.rules import Rules
from ..corpus.units import Query
from ..corpus.units.tokenizer import fetch_tokenizer
from ..errors import EmptyCorpusError, PathLike, UsageError, WrongTypeError, as_path, as_paths
from ..results import Summary
from .budget import plan_budget
from .inputs import extras_for, find_inputs, read_inputs, recipe_for
from .options import parse_options
from .pipeline import Recipe, write_index
from .progress import Progress
from .sharding import build_shards

IN_MEMORY = Source(Path("The corpus"), "")


def build(inputs: PathLike | Iterable[PathLike], target: PathLike, **options: Any) -> Summary:
    """Index files and folders, or `-` for standard input, as one corpus.

    The keywords are the flags of `mmmonkey build`. `progress=True` shows a bar on a terminal.
    """
    chosen, path = parse_options(options), Path(as_path(target))
    found, ignored = find_inputs(list(map(Path, as_paths(inputs))), path, chosen)
    recipe, progress = recipe_for(found, chosen), Progress(chosen.progress)
    if chosen.scheduler is not None:
        return build_shards(found, recipe, path, progress)._replace(ignored=ignored)
    budget = plan_budget(chosen.memory, chosen.threads, extras_for(found, recipe))
    progress.stage("Reading", sum(source.size() for source, _ in found))
    batches = read_inputs(found, recipe, progress.advance)
    return write_index(batches, recipe, path, budget, progress)._replace(ignored=ignored)


def build_from(texts: Iterable[Query | None], target: PathLike, **options: Any) -> Summary:
    """Index strings, or arrays of ids, each as a document. Takes the keywords of `build`."""
    chosen, path = parse_options(options), Path(as_path(target))
    if isinstance(texts, (str, bytes)) or not isinstance(texts, Iterable):
        raise WrongTypeError("build_from takes a list of documents; put a single one in [ ].")
    if chosen.scheduler is not None:
        raise UsageError("Workers can only read files, so build_from takes no scheduler.")
    documents = enumerate(texts, 1)
    if (first := next(documents, None)) is None:
        raise EmptyCorpusError(0)
    documents_again = chain([first], documents)
    usual = (
        "char"
        if isinstance(first[1], str | None)
        else "byte"
        if isinstance(first[1], bytes)
        else "id"
    )
    tokenizer = None if chosen.tokenizer is None else fetch_tokenizer(as_path(chosen.tokenizer))
    recipe = Recipe(rules := chosen.rules(Rules(usual)), tokenizer, chosen)
    batches: Iterable[Batch]
    if rules.unit == "id" or (rules.unit == "tokenizer" and usual == "id"):
        batches = id_batches(_id_arrays(documents_again), chosen.separator, IN_MEMORY)
    else:
        batches = record_batches(_records(documents_again, recipe), rules, IN_MEMORY.name)
    budget = plan_budget(chosen.memory, chosen.threads, extras_for([], recipe))
    progress = Progress(chosen.progress)
    progress.stage("Reading")
    return write_index(batches, recipe, path, budget, progress)


def _id_arrays(documents: Iterable[tuple[int, Any]]) -> Iterator[tuple[Array, bool]]:
    for number, document in documents:
        try:
            array = np.asarray(document)
        except ValueError:
            array = np.array(None)
        if array.ndim != 1:
            raise WrongTypeError(f"Document {number} is not a list or a 1-D array of ids.")
        yield array, True


def _records(documents: Iterable[tuple[int, Any]], recipe: Recipe) -> Iterator[Record]:
    rules, _, options = recipe
    for number, document in documents:
        if isinstance(document, str | None):
            yield Record(
                tidy_record(document or "", rules, options.errors, IN_MEMORY, number), number
            )
        elif isinstance(document, bytes) and rules.unit == "byte":
            yield Record(document, number)
        else:
            raise WrongTypeError(f"Document {number} is {type(document).__name__}, not text.")
