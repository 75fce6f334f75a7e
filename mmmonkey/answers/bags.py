"""The rows of `bags`."""

from pathlib import Path

from ..index import Index, reader_of
from ..index.readers.side_cache import files_of
from ..storage.output_guard import check_output
from ..structure.bags.bag_file import SAVED_BAGS, save_bags
from ..structure.bags.bags import bags
from .rows import Rows


def bag_rows(
    index: Index,
    count: int | None = None,
    *,
    method: str = "exchange",
    seed: int = 0,
    save: Path | None = None,
    threads: int | None = None,
) -> Rows:
    """With `save`, the bags are also written there."""
    if save:  # so that a mistake shows before the work is done
        check_output(save, SAVED_BAGS, files_of(reader_of(index)))
    found = bags(index, count, method=method, seed=seed, threads=threads)
    if save:
        save_bags(found, save)
    rows = (
        {"bag": bag.bag, "tokens": bag.tokens, "size": len(bag.words), "words": bag.words}
        for bag in found
    )
    return Rows(["bag", "tokens", "size", "words"], rows)
