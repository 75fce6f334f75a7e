"""Temporary indexes, which last only as long as one operation."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..sources.id_reader import id_batches
from ..sources.in_memory import IN_MEMORY
from ..storage.atomic_replace import temporary_folder
from ..support.arrays import Array
from ..text.rules import Rules
from .budget import plan_budget
from .options import build_options
from .pipeline import Recipe, write_index
from .progress import Progress


@contextmanager
def temporary_path() -> Iterator[Path]:
    with temporary_folder() as folder:
        yield folder / "temporary.mmk"


def build_symbols(blocks: Iterable[Array], target: Path, threads: int | None) -> None:
    """Build an index that treats another index's symbols as ids. A 0 ends a document."""
    batches = id_batches(((block, False) for block in blocks), 0, IN_MEMORY)
    recipe = Recipe(Rules(unit="id", verbatim=True), None, build_options({}))
    write_index(batches, recipe, target, plan_budget(None, threads, set()), Progress(False))
