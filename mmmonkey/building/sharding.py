"""A build on a Dask cluster: one file for each worker, and a manifest when all are done."""

import codecs
import secrets
import time
from collections.abc import Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import EmptyCorpusError, ForeignFileError, UsageError, option
from ..sources.columnar import parquet_row_counts
from ..sources.files import Source, byte_blocks, is_packed, unheeded
from ..sources.finding import Found, Input
from ..sources.formats import JSON_FORMATS
from ..sources.jsonlines import LOOKAHEAD, holds_lines
from ..sources.left_out import LeftOut
from ..sources.options import fields_wanted
from ..sources.reading import archive_of
from ..storage.collection import MANIFEST, SHARD, manifest_text, shard_name
from ..storage.guard import MANIFEST_FILE, check_output
from ..storage.publishing import remove_drafts, replacing
from ..storage.reading import IndexFile
from ..support.cluster import Cluster, whole_worker
from ..support.failures import file_errors
from .budget import least_memory, parse_size, plan_budget
from .inputs import extras_for, files_behind, input_batches
from .options import BuildOptions
from .pipeline import Recipe, write_index
from .progress import Progress
from .summary import Summary

SMALLEST_TASK = 1 << 16  # bytes of input
SHARES_PER_TASK = 16  # a large file is cut finer than the tasks, so that they come out even


class Task(NamedTuple):
    inputs: list[Input]
    target: Path


def build_shards(found: Found, recipe: Recipe, folder: Path, progress: Progress) -> Summary:
    began = time.monotonic()
    if any(item.source.piped for item in found.inputs):
        raise UsageError("Workers cannot read standard input; save it to shared storage first.")
    if folder.exists() and not folder.is_dir():
        raise ForeignFileError(
            f"{folder} is a file, and a build with " + option("scheduler") + " writes a folder."
        )
    inputs = list(map(_for_workers, found.inputs))
    build = secrets.token_hex(8)
    with Cluster(str(recipe.options["scheduler"])) as cluster, file_errors("write", folder):
        total = sum(item.source.size() for item in inputs)
        files = min(total // SMALLEST_TASK + 1, len(cluster.workers))
        size = max(total // (files * SHARES_PER_TASK), SMALLEST_TASK)
        shares = [share for item in inputs for share in _shares(item, size, recipe, cluster)]
        tasks = [
            Task(group, folder.absolute() / shard_name(build, number))
            for number, group in enumerate(_groups(shares, files))
        ]
        folder.mkdir(exist_ok=True)
        check_output(folder / MANIFEST, MANIFEST_FILE, ())
        progress.stage("Building", len(tasks))
        try:
            summaries = []
            for summary in cluster.map(_build_shard, recipe, tasks, apart=True):
                summaries.append(summary)
                found.left_out.extend(summary.left_out)
                progress.advance(1)
            paths = [task.target for task, s in zip(tasks, summaries, strict=True) if s.tokens]
            summary = _total(summaries)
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
    return summary._replace(seconds=time.monotonic() - began)


def _for_workers(item: Input) -> Input:
    source, *companion = (file._replace(location=file.path.absolute()) for file in item.sources())
    return item._replace(source=source, companion=companion[0] if companion else None)


def _total(summaries: list[Summary]) -> Summary:
    counts = "tokens", "documents", "parts", "resumed", "skipped", "bytes", "unknown"
    sums: dict[str, Any] = {name: sum(getattr(s, name) for s in summaries) for name in counts}
    crowded = any(summary.crowded for summary in summaries)
    return Summary(**sums, vocabulary=None, ignored=0, seconds=0, crowded=crowded)


def _listed(folder: Path) -> str:
    return (folder / MANIFEST).read_text() if (folder / MANIFEST).exists() else ""


def _publish(folder: Path, content_ids: dict[str, str]) -> None:
    """Write the manifest, then remove what earlier builds and lost workers left."""
    with replacing(folder / MANIFEST, MANIFEST_FILE, ()) as file:
        file.write(manifest_text(content_ids).encode())
    remove_drafts(folder)
    for path in folder.iterdir():
        if SHARD.fullmatch(path.name) and path.name not in content_ids:
            path.unlink(missing_ok=True)


def _build_shard(recipe: Recipe, task: Task) -> Summary:
    options = recipe.options
    extras = extras_for(task.inputs, recipe)
    least = (
        parse_size(options["memory"])
        if options["memory"]
        else least_memory(extras, recipe.tokenizer)
    )
    sources = files_behind(task.inputs, options, task.target)
    left_out: list[LeftOut] = []
    batches = input_batches(task.inputs, recipe, unheeded, left_out.append)
    try:
        with whole_worker(least) as (memory, threads):
            budget = plan_budget(
                options["memory"] or memory, options["threads"] or threads, extras, recipe.tokenizer
            )
            summary = write_index(batches, recipe, task.target, budget, Progress(False), sources)
    except EmptyCorpusError as error:
        summary = Summary(0, 0, 0, 0, 0, error.skipped, 0, 0, 0)
    return summary._replace(left_out=tuple(left_out))


def _shares(item: Input, size: int, recipe: Recipe, cluster: Cluster) -> list[tuple[Input, int]]:
    """A file of records in shares of about `size` bytes, any other whole; each with its size."""
    source, form = item.source, item.format
    total = source.size()
    if total <= size or source.member or is_packed(source):
        return [(item, total)]
    if form == "parquet":
        rows = parquet_row_counts(source)
        cuts = [*range(0, len(rows), max(len(rows) * size // total, 1)), len(rows)]
        lines = [sum(rows[start:stop]) for start, stop in pairwise(cuts)]
    elif form in JSON_FORMATS and _is_utf8_lines(item, recipe.options):
        cuts = _line_starts(source, size)
        pieces = [source._replace(share=range(*cut)) for cut in pairwise(cuts)]
        lines = list(cluster.map(_count_lines, None, pieces))
    else:
        return [(item, total)]
    return [
        (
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


def _groups(shares: list[tuple[Input, int]], count: int) -> Iterator[list[Input]]:
    """At most so many runs of the shares, of about one size."""
    left = sum(weight for _, weight in shares)
    group: list[Input] = []
    taken = 0
    for item, weight in shares:
        # Another task would have to unpack the archive from its start again.
        archive = archive_of(item)
        stays = archive and archive.sequential and group and archive is archive_of(group[-1])
        if group and taken + weight / 2 > left / count and not stays:
            yield group
            group, taken, left, count = [], 0, left - taken, count - 1
        group.append(item)
        taken += weight
    yield group
