"""A build on a Dask cluster: one file for each task, and a manifest when all are done."""

import codecs
import secrets
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from ..cluster import Cluster, task_memory
from ..corpus.files import STANDARD_INPUT, Source, byte_blocks
from ..corpus.records import parquet_row_counts
from ..errors import EmptyCorpusError, ForeignFileError, UsageError, file_errors
from ..results import Summary
from ..storage.collection import MANIFEST, SHARD, manifest_text, shard_name
from ..storage.publishing import remove_drafts, replacing
from ..storage.reading import IndexFile
from .budget import plan_budget
from .inputs import Input, extras_for, read_inputs
from .pipeline import Recipe, write_index
from .progress import Progress

TASKS_PER_THREAD = 2
SMALLEST_TASK, LARGEST_TASK = 1 << 16, 1 << 30  # bytes of input


class Task(NamedTuple):
    inputs: list[Input]
    target: Path


def build_shards(inputs: list[Input], recipe: Recipe, folder: Path, progress: Progress) -> Summary:
    began = time.monotonic()
    if any(source.path == STANDARD_INPUT for source, _ in inputs):
        raise UsageError("Workers cannot read standard input; save it to shared storage first.")
    if folder.exists() and not folder.is_dir():
        raise ForeignFileError(f"{folder} is a file, and a build with --scheduler writes a folder.")
    inputs = [Input(source._replace(path=source.path.absolute()), form) for source, form in inputs]
    build = secrets.token_hex(8)
    with Cluster(str(recipe.options.scheduler)) as cluster, file_errors("write", folder):
        total = sum(source.size() for source, _ in inputs)
        size = min(max(total // (TASKS_PER_THREAD * cluster.threads), SMALLEST_TASK), LARGEST_TASK)
        shares = [share for item in inputs for share in _shares(item, size, recipe, cluster)]
        tasks = [
            Task(group, folder.absolute() / shard_name(build, number))
            for number, group in enumerate(_groups(shares, size))
        ]
        folder.mkdir(exist_ok=True)
        progress.stage("Building", len(tasks))
        try:
            summaries = []
            for summary in cluster.map(_build_shard, recipe, tasks):
                summaries.append(summary)
                progress.advance(1)
            paths = [task.target for task, s in zip(tasks, summaries, strict=True) if s.tokens]
            summary = Summary(*map(sum, zip(*summaries, strict=True)))
            if not paths:
                raise EmptyCorpusError(summary.skipped)
            _publish(
                folder, {path.name: IndexFile(str(path)).directory.content_id for path in paths}
            )
        except BaseException:
            if build not in _listed(folder):
                for task in tasks:
                    task.target.unlink(missing_ok=True)
            raise
        finally:
            progress.close()
    return summary._replace(vocabulary=None, seconds=time.monotonic() - began)


def _listed(folder: Path) -> str:
    return (folder / MANIFEST).read_text() if (folder / MANIFEST).exists() else ""


def _publish(folder: Path, content_ids: dict[str, str]) -> None:
    """Write the manifest, then remove what earlier builds and lost workers left."""
    with replacing(folder / MANIFEST) as file:
        file.write(manifest_text(content_ids).encode())
    remove_drafts(folder)
    for path in folder.iterdir():
        if SHARD.fullmatch(path.name) and path.name not in content_ids:
            path.unlink(missing_ok=True)


def _build_shard(recipe: Recipe, task: Task) -> Summary:
    options = recipe.options
    options = replace(options, memory=options.memory or task_memory(), threads=options.threads or 1)
    budget = plan_budget(options.memory, options.threads, extras_for(task.inputs, recipe))
    batches = read_inputs(task.inputs, recipe, lambda _: None)
    try:
        summary = write_index(batches, recipe, task.target, budget, Progress(False))
    except EmptyCorpusError as error:
        return Summary(0, 0, 0, 0, 0, error.skipped, 0, 0, 0)
    return summary


def _shares(item: Input, size: int, recipe: Recipe, cluster: Cluster) -> list[tuple[Input, int]]:
    """A file of records in shares of about `size` bytes, any other whole; each with its size."""
    source, form = item
    total = source.size()
    if total <= size:
        return [(item, total)]
    if form == "parquet":
        rows = parquet_row_counts(source)
        cuts = [*range(0, len(rows), max(len(rows) * size // total, 1)), len(rows)]
        lines = [sum(rows[start:stop]) for start, stop in pairwise(cuts)]
    elif form == "jsonl" and _is_plain_utf8(source, recipe.options.encoding):
        cuts = _line_starts(source, size)
        pieces = [source._replace(share=range(*cut)) for cut in pairwise(cuts)]
        lines = list(cluster.map(_count_lines, None, pieces))
    else:
        return [(item, total)]
    return [
        (Input(source._replace(share=range(*cut), first_line=line), form), size)
        for cut, line in zip(pairwise(cuts), accumulate(lines, initial=1), strict=False)
    ]


def _is_plain_utf8(source: Source, encoding: str) -> bool:
    with file_errors("read", source), source.path.open("rb") as file:
        start = file.read(4096).removeprefix(codecs.BOM_UTF8).lstrip()
    return start.startswith(b"{") and codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")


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
    return sum(block.count(b"\n") for block in byte_blocks(source, lambda _: None, text=False))


def _groups(shares: list[tuple[Input, int]], size: int) -> Iterator[list[Input]]:
    group: list[Input] = []
    taken = 0
    for item, weight in shares:
        if group and taken + weight > size:
            yield group
            group, taken = [], 0
        group.append(item)
        taken += weight
    yield group
