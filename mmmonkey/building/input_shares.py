"""Dividing a build's inputs evenly among the workers of a cluster."""

import codecs
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..sources.formats import JSON_FORMATS
from ..sources.input_finder import Input
from ..sources.json_lines_reader import LOOKAHEAD, holds_lines
from ..sources.options import fields_wanted
from ..sources.parquet_reader import parquet_row_counts
from ..sources.readers import archive_of
from ..sources.source_file import Source, byte_blocks, is_packed
from ..support.dask_cluster import Cluster
from ..support.failures import file_errors
from .options import BuildOptions

SMALLEST_TASK = 1 << 16  # bytes of input
SHARES_PER_TASK = 16  # a large file is cut finer than the tasks, so that they come out even


class InputShare(NamedTuple):
    item: Input  # a file, or a range of its records
    size: int  # in bytes


def divide(inputs: list[Input], options: BuildOptions, cluster: Cluster) -> Iterator[list[Input]]:
    """Yield the inputs of each task, in corpus order. There is at most one task per worker."""
    total = sum(item.source.size() for item in inputs)
    tasks = min(total // SMALLEST_TASK + 1, len(cluster.workers))
    size = max(total // (tasks * SHARES_PER_TASK), SMALLEST_TASK)
    shares = [share for item in inputs for share in _shares(item, size, options, cluster)]
    return _grouped(shares, tasks)


def _shares(item: Input, size: int, options: BuildOptions, cluster: Cluster) -> list[InputShare]:
    """Split a file of records into shares of about `size` bytes. Other files stay whole."""
    source, form = item.source, item.format
    total = source.size()
    if total <= size or source.member or is_packed(source):
        return [InputShare(item, total)]
    if form == "parquet":
        rows = parquet_row_counts(source)
        cuts = [*range(0, len(rows), max(len(rows) * size // total, 1)), len(rows)]
        lines = [sum(rows[start:stop]) for start, stop in pairwise(cuts)]
    elif form in JSON_FORMATS and _is_utf8_lines(item, options):
        cuts = _line_starts(source, size)
        pieces = [source._replace(share=range(*cut)) for cut in pairwise(cuts)]
        lines = list(cluster.map(_count_lines, None, pieces))
    else:
        return [InputShare(item, total)]
    return [
        InputShare(
            item._replace(source=source._replace(share=range(start, stop), first_line=line)),
            total * (stop - start) // cuts[-1],
        )
        for (start, stop), line in zip(pairwise(cuts), accumulate(lines, initial=1), strict=False)
    ]


def _is_utf8_lines(item: Input, options: BuildOptions) -> bool:
    with file_errors("read", item.source), item.source.path.open("rb") as file:
        head = file.read(LOOKAHEAD).decode(errors="replace")
    is_utf8 = codecs.lookup(options["encoding"]).name in ("utf-8", "utf-8-sig")
    return is_utf8 and holds_lines(head, item.format, fields_wanted(options))


def _line_starts(source: Source, size: int) -> list[int]:
    cuts, total = [0], source.size()
    with file_errors("read", source), source.path.open("rb") as file:
        while cuts[-1] < total:
            file.seek(cuts[-1] + size)
            while (line := file.readline(1 << 20)) and not line.endswith(b"\n"):
                pass
            cuts.append(min(file.tell(), total))
    return cuts


def _count_lines(_: None, source: Source) -> int:
    return sum(block.count(b"\n") for block in byte_blocks(source, text=False))


def _grouped(shares: list[InputShare], count: int) -> Iterator[list[Input]]:
    """Group consecutive shares into at most `count` groups of about equal size."""
    left = sum(share.size for share in shares)
    group: list[Input] = []
    taken = 0
    for item, size in shares:
        # Another task would have to decompress the archive again from its start.
        archive = archive_of(item)
        stays = archive and archive.sequential and group and archive is archive_of(group[-1])
        if group and taken + size / 2 > left / count and not stays:
            yield group
            group, taken, left, count = [], 0, left - taken, count - 1
        group.append(item)
        taken += size
    yield group
