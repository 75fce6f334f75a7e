"""UpWrite: indexing the corpus with each word replaced by its bag."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from ...building.budget import plan_budget
from ...building.derived_index import respelled_batches
from ...building.options import build_options
from ...building.pipeline import Recipe, write_index
from ...building.progress import Progress
from ...building.summary import Summary, remarks_on_build
from ...errors import ForeignFileError, UsageError
from ...index import Index, reader_of
from ...storage.index_file import is_index
from ...storage.output_guard import INDEX, check_output
from ...support.argument_checks import PathLike, as_path, as_paths
from ...text.rules import Rules
from ...verbs.answer import Answer
from ...verbs.option import Kind, Memory, Option, Threads
from ...verbs.signature import checked
from ...verbs.verb import AS_WORDS, verb
from .bag_assignment import match_bags
from .bag_file import BAGS, Bags, bag_sources

UNIT_OF_BAGS = "whitespace"


@checked
def upwrite(
    index: Index,
    bags: Annotated[Bags, BAGS],
    target: Annotated[PathLike, Option("The index to write.", "NEW.mmk", Kind.PATH, argument=True)],
    *,
    memory: Memory = None,
    threads: Threads = None,
    progress: bool = False,
    sources: PathLike | Iterable[PathLike] = (),
) -> Summary:
    """Index the corpus with each token replaced by its bag. Documents keep their origins.

    The new index gets no wider read permissions than the old one, the bags or any further
    `sources`.
    """
    reader, path = reader_of(index), Path(as_path(target))
    inputs = _check_target(index, path, [*bag_sources(bags), *as_paths(sources)])
    budget, bar = plan_budget(memory, threads, set()), Progress(progress)
    names, numbers, *_ = match_bags(reader, bags)
    words = np.array([name.encode() for name in names], object)[numbers]
    bar.stage("Reading", reader.size)
    batches = respelled_batches(reader, words, bar.advance)
    rules = Rules(unit=UNIT_OF_BAGS, documents=reader.rules.documents)
    recipe = Recipe(rules, None, build_options({"order": reader.order}))
    return write_index(batches, recipe, path, budget, bar, inputs)


@verb("words.mmk bags.txt bags.mmk", extends=upwrite, stand_in=AS_WORDS, formats=())
def answer(target: str, **options: Any) -> Answer:
    """Index the corpus again, with each word's bag in its place."""
    summary = upwrite(target=target, progress=True, **options)
    advice = (
        "Its queries are bags' names and tokens in no bag, spelled exactly, with spaces between."
    )
    return Answer(remarks=[*remarks_on_build(target, summary), advice])


def _check_target(index: Index, target: Path, sources: list[PathLike]) -> list[PathLike]:
    """Validate the target before the work is done, and return all the files it is made from."""
    files, real = index.reader.file_paths, os.path.realpath(target)
    own = {os.path.realpath(path) for path in [*index.reader.paths, *map(str, files)]}
    if real in own or os.path.dirname(real) in own:
        raise UsageError(f"{target} is part of the corpus; give the index of bags another place.")
    inputs = [*files, *sources]
    check_output(target, INDEX, inputs)
    if is_index(target) and not _may_hold_bags(target):
        raise ForeignFileError(f"{target} is another index, not one of bags, so it is left alone.")
    return inputs


def _may_hold_bags(path: Path) -> bool:
    with Index(path) as earlier:
        return earlier.unit == UNIT_OF_BAGS
