"""Choosing a reader for each input."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from ..corpus import ids
from ..corpus.batch import Batch
from ..corpus.documents import byte_batches, text_batches
from ..corpus.files import Source, byte_blocks, name_sources, text_blocks
from ..corpus.options import Options
from ..corpus.rules import Rules


def find_sources(paths: list[Path]) -> list[Source]:
    return name_sources(paths)


def usual_rules(sources: list[Source], options: Options) -> Rules:
    return Rules("id" if options.dtype is not None or sources[0].suffix == ".npy" else "char")


def read_source(
    source: Source, rules: Rules, options: Options, advance: Callable[[int], None]
) -> Iterable[Batch]:
    if rules.unit == "id":
        arrays = (
            ids.npy_arrays(source, advance)
            if source.suffix == ".npy"
            else ids.raw_arrays(source, np.dtype(options.dtype), advance)
        )
        return ids.id_batches(arrays, options.separator, source.name, source)
    blocks = byte_blocks(source, advance, text=rules.unit != "byte")
    if rules.unit == "byte":
        return byte_batches(blocks, rules, source.name)
    return text_batches(
        text_blocks(blocks, source, options.encoding, options.errors), rules, source.name
    )
