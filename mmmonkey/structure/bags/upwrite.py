"""From words up to their bags, and from bags down to words."""

import os
import random
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from ...building.budget import plan_budget
from ...building.derived_index import respelled_batches
from ...building.options import build_options
from ...building.pipeline import Recipe, write_index
from ...building.progress import Progress
from ...building.summary import Summary
from ...errors import ForeignFileError, UsageError, WrongTypeError
from ...index import Index, reader_of
from ...index.readers.side_cache import files_of
from ...storage.index_file import is_index
from ...storage.output_guard import INDEX, check_output
from ...support.argument_checks import PathLike, as_path, as_paths, checked_seed
from ...support.arrays import Array, end_to_end
from ...text.rules import Rules
from .bag_assignment import match_bags
from .bag_file import Bags, bag_sources

UNIT_OF_BAGS = "whitespace"


def upwrite(
    index: Index,
    bags: Bags,
    target: PathLike,
    *,
    memory: int | str | None = None,
    threads: int | None = None,
    progress: bool = False,
    sources: PathLike | Iterable[PathLike] = (),
) -> Summary:
    """Index the corpus with each token's bag in its place. Documents keep their origins.

    It is no more readable than the index, the bags or any further `sources`.
    """
    reader, path = reader_of(index), Path(as_path(target))
    inputs = check_upwrite_path(index, path, [*bag_sources(bags), *as_paths(sources)])
    budget, bar = plan_budget(memory, threads, set()), Progress(progress)
    names, numbers, *_ = match_bags(reader, bags)
    words = np.array([name.encode() for name in names], object)[numbers]
    bar.stage("Reading", reader.size)
    batches = respelled_batches(reader, words, bar.advance)
    rules = Rules(unit=UNIT_OF_BAGS, documents=reader.rules.documents)
    recipe = Recipe(rules, None, build_options({"order": reader.order}))
    return write_index(batches, recipe, path, budget, bar, inputs)


def check_upwrite_path(index: Index, target: Path, sources: list[PathLike]) -> list[PathLike]:
    """So that a mistake shows before the work is done. Gives all that the target is made from."""
    files, real = files_of(index.reader), os.path.realpath(target)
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


def downwrite(index: Index, bags: Bags, text: str, *, seed: int | None = None) -> str | Array:
    """The text, with a word drawn by its frequency in place of each name of a bag."""
    reader = reader_of(index)
    if not isinstance(text, str):
        raise WrongTypeError("Expected a text of bags' names, with spaces between.")
    chance = random.Random(None if seed is None else checked_seed(seed))
    names, numbers, _, tokens = match_bags(reader, bags)
    number_of = {name: number for number, name in enumerate(names)}
    # The occurrences of all tokens are numbered bag by bag, and one of them is drawn.
    order = np.argsort(numbers, kind="stable")
    before = np.append(0, tokens.counts[order].cumsum())
    bounds = before[numbers[order].searchsorted(np.arange(len(names) + 1))].tolist()

    def symbol_for(word: str) -> int:
        number = number_of.get(word, 0)  # bag 0 has no occurrences
        start, stop = bounds[number], bounds[number + 1]
        if start < stop:
            drawn = start + int(chance.random() * (stop - start))
            return int(order[before.searchsorted(drawn, "right") - 1])
        if symbol := tokens.spaced(word) or tokens.symbol(word):
            return symbol
        raise UsageError(f"{word!r} is not a bag or a token that the corpus has.")

    symbols = np.array(list(map(symbol_for, text.split())), np.uint32)
    return end_to_end(reader.codec.passages([symbols], None))
