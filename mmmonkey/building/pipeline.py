"""The stages of a build, from batches to a published file."""

import time
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Array, narrowest
from ..corpus.batch import Batch
from ..corpus.options import Options
from ..corpus.rules import Rules
from ..corpus.units import Cutter
from ..errors import InputError, file_errors
from ..kernel.numbering import renumber
from ..kernel.part import TOKEN_PADDING
from ..results import Summary
from ..storage.publishing import publishing
from ..storage.schema import Settings
from ..storage.writing import Writer
from ..threads import interruptibly, thread_count
from .collecting import Collector
from .columns import make_columns
from .progress import Progress
from .sorting import sort_suffixes


def write_index(
    batches: Iterable[Batch],
    cutter: Cutter,
    rules: Rules,
    target: Path,
    options: Options,
    progress: Progress,
) -> Summary:
    began, threads, skipped = time.monotonic(), thread_count(options.threads), 0
    with file_errors("write", target), publishing(target) as file, ExitStack() as stack:
        stack.callback(progress.close)
        collector = Collector(Path(file.name).parent, stack)
        for batch, numbers in cutter.cut_all(batches, threads):
            collector.add(batch, numbers)
            skipped += batch.skipped
        if not collector.documents:
            raise InputError("The corpus is empty: there is not one token in it.")

        progress.stage("Numbering")
        writer = Writer(file)
        tokens, counts = _write_tokens(writer, collector, cutter, progress)
        document_starts = collector.write_documents(writer)
        writer.add("parts", np.array([0, collector.positions], np.uint64))
        write_part(writer, 1, tokens, counts, document_starts, 0, options.order, threads, progress)
        settings = Settings(
            *rules,
            order=int(options.order),
            symbols=len(counts) - 1,
            vocabulary=int(np.count_nonzero(counts[1:])),
            longest_document=collector.longest_document,
        )
        size = writer.finish(settings.to_text())
        interruptibly(writer.sync, progress.advance)
    return Summary(
        collector.positions - collector.documents,
        collector.documents,
        settings.vocabulary,
        skipped,
        size,
        time.monotonic() - began,
    )


def _write_tokens(
    writer: Writer, collector: Collector, cutter: Cutter, progress: Progress
) -> tuple[Array, Array]:
    """Write the vocabulary and the tokens. Give the tokens, mapped, and each symbol's count."""
    seen = np.flatnonzero(collector.counts[1:]) + 1
    symbols, sections = interruptibly(lambda: cutter.vocabulary(seen), progress.advance)
    for name, section in sections.items():
        writer.add(name, section)
    table = np.zeros(len(collector.counts), narrowest(int(symbols.max())))
    table[seen] = symbols
    counts = np.zeros(int(symbols.max()) + 1, np.int64)
    counts[0], counts[symbols] = collector.documents, collector.counts[seen]

    def pieces() -> Iterator[Array]:
        for numbers in collector.numbers.drain():
            piece = np.empty(len(numbers), table.dtype)
            renumber(numbers, table, piece)
            progress.advance()
            yield piece
        yield np.zeros(TOKEN_PADDING, table.dtype)

    return writer.read_back(writer.add_pieces("tokens", table.dtype, pieces())), counts


def write_part(
    writer: Writer,
    number: int,
    tokens: Array,
    counts: Array,
    document_starts: Array,
    origin: int,
    order: int,
    threads: int,
    progress: Progress,
) -> None:
    """Sort the documents from position `origin` that `counts` counts, and write their rows."""
    tokens = tokens[origin:]
    disk = ThreadPoolExecutor(1)
    try:
        progress.stage("Sorting")
        jobs: list[Future[Any]] = [disk.submit(writer.sync)]
        suffixes = sort_suffixes(tokens[: counts.sum()], counts, threads, progress.advance)
        jobs += [disk.submit(writer.add, "suffixes", suffixes, number), disk.submit(writer.sync)]

        progress.stage("Counting", len(suffixes))
        columns = make_columns(
            tokens, suffixes, counts, document_starts, origin, order, threads, progress.advance
        )
        progress.stage("Writing")
        jobs += [disk.submit(writer.add, name, column, number) for name, column in columns.items()]
        for job in jobs:
            interruptibly(job.result, progress.advance)
    finally:
        disk.shutdown(wait=False, cancel_futures=True)
