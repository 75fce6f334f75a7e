"""A build on a Dask cluster: each worker writes a shard, and a manifest then lists them all."""

import secrets
import time
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import EmptyCorpusError, ForeignFileError, UsageError
from ..messages import option
from ..sources.input_finder import FoundInputs, Input
from ..sources.left_out import LeftOut
from ..sources.source_file import unheeded
from ..storage.atomic_replace import remove_drafts, replacing
from ..storage.collection import MANIFEST, SHARD, manifest_text, shard_name
from ..storage.index_file import IndexFile
from ..storage.output_guard import MANIFEST_FILE, check_output
from ..support.dask_cluster import Cluster, whole_worker
from ..support.failures import file_errors
from .budget import least_memory, parse_size, plan_budget
from .input_batches import extras_for, files_behind, input_batches
from .input_shares import divide
from .pipeline import Recipe, write_index
from .progress import Progress
from .summary import Summary


class ShardTask(NamedTuple):
    inputs: list[Input]
    target: Path


def build_shards(found: FoundInputs, recipe: Recipe, folder: Path, progress: Progress) -> Summary:
    began = time.monotonic()
    if any(item.source.piped for item in found.inputs):
        raise UsageError("Workers cannot read standard input; save it to shared storage first.")
    if folder.exists() and not folder.is_dir():
        raise ForeignFileError(
            f"{folder} is a file, and a build with {option('scheduler')} writes a folder."
        )
    inputs = list(map(_for_workers, found.inputs))
    build = secrets.token_hex(8)
    with Cluster(str(recipe.options["scheduler"])) as cluster, file_errors("write", folder):
        tasks = [
            ShardTask(group, folder.absolute() / shard_name(build, number))
            for number, group in enumerate(divide(inputs, recipe.options, cluster))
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
            if build not in _listed(folder):  # once in the manifest, the shards are the corpus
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


def _build_shard(recipe: Recipe, task: ShardTask) -> Summary:
    options = recipe.options
    extras = extras_for(task.inputs, recipe)
    memory, threads = options["memory"], options["threads"]
    least = least_memory(extras, recipe.tokenizer) if memory is None else parse_size(memory)
    sources = files_behind(task.inputs, options, task.target)
    left_out: list[LeftOut] = []
    batches = input_batches(task.inputs, recipe, unheeded, left_out.append)
    try:
        with whole_worker(least) as (its_memory, its_threads):
            budget = plan_budget(
                its_memory if memory is None else memory,
                its_threads if threads is None else threads,
                extras,
                recipe.tokenizer,
            )
            summary = write_index(batches, recipe, task.target, budget, Progress(False), sources)
    except EmptyCorpusError as error:
        summary = _total([])._replace(skipped=error.skipped)
    return summary._replace(left_out=tuple(left_out))
