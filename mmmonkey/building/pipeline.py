"""The stages of a build, from batches to a published file."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import EmptyCorpusError
from ..storage.atomic_replace import as_input, checkpointing, publishing
from ..storage.index_file import IndexFile
from ..storage.lineage import corpus_id, lineage
from ..storage.output_guard import INDEX
from ..storage.schema import Settings
from ..storage.section_writer import SectionWriter
from ..suffixes._part import TOKEN_PADDING
from ..suffixes.construction.token_file import TokenFile
from ..support.argument_checks import PathLike
from ..support.arrays import Array, narrowest
from ..support.spool import Scratch
from ..support.threads import interruptibly
from ..text._integer_symbols import renumber
from ..text.batch_drafts import Draft
from ..text.rules import Rules
from ..text.units import Alphabet, Cutter, cutter_for
from .budget import Budget, check_disk, column_bytes, working_bytes
from .compact_writer import spacing_for
from .options import BuildOptions
from .originals_writer import writing_originals
from .part_writer import write_parts
from .progress import Progress
from .summary import Summary
from .symbol_cutter import KeptSymbols, SymbolCutter
from .token_collector import Collector

# A build of fewer tokens takes seconds, so it leaves no checkpoint unless memory is short.
WORTH_RESUMING = 1 << 26


class Recipe(NamedTuple):
    """The settings that decide what index is built from an input."""

    rules: Rules
    tokenizer: str | None  # the tokenizer's JSON
    options: BuildOptions
    parents: Sequence[IndexFile] = ()  # indexes that it derives from, but that are not inputs


def write_index(
    batches: Iterable[Draft],
    recipe: Recipe,
    target: Path,
    budget: Budget,
    progress: Progress,
    sources: Iterable[PathLike] = (),
    known: KeptSymbols | None = None,
) -> Summary:
    """Run every stage of a build, and publish the index at `target`.

    `sources` are the files that the batches come from, for the output guard. The batches hold text
    or ids or, if `known` is given, the symbols of another index.
    """
    began = time.monotonic()
    budget.tidy()
    compact = recipe.options["compact"]
    with publishing(target, INDEX, sources) as writer, closing(progress):
        with closing(Scratch(Path(writer.file.name).parent)) as scratch:
            collector = Collector(scratch)
            cutter = _cutter(recipe, known, scratch, budget)
            alphabet = _collect(batches, cutter, collector, writer, budget, progress)
            del cutter
            for name, section in alphabet.sections.items():
                writer.add(name, section)
            # A compact file stores no tokens, but the build needs them, so they go to scratch.
            holder = SectionWriter(scratch.spool().file) if compact else writer
            tokens, identity = _write_tokens(holder, collector, alphabet, progress)
            starts = collector.write_documents(writer, compact)
            own_id = corpus_id([*writer.sections, *holder.sections])
            frames = collector.given.frames(recipe.rules, alphabet, tokens[: collector.positions])
        settings = Settings(
            **recipe.rules._asdict(),
            order=int(recipe.options["order"]),
            symbols=alphabet.symbols,
            vocabulary=alphabet.distinct,
            longest_document=collector.longest_document,
        )
        corpus = TokenFile(
            tokens, starts, settings.order, settings.symbols, settings.longest_document
        )
        unknown = alphabet.unknown
        del alphabet  # as with the cutter: the next stage needs its memory
        budget.tidy()
        lasting = collector.positions > min(budget.memory // 6, WORTH_RESUMING)
        with checkpointing(target, identity, lasting=lasting) as checkpoint:
            resumed = len(checkpoint.stretches())
            first_rows = 4 * settings.symbols
            needed = writer.length + _disk_to_sort(collector.tokens) + first_rows - checkpoint.size
            check_disk(writer, needed, needed)
            spacing = spacing_for(recipe.rules, collector.positions) if compact else None
            earlier = known.sifted if known else collector.earlier
            with writing_originals(frames, writer, budget.threads, progress.advance):
                parts = write_parts(writer, corpus, earlier, checkpoint, budget, progress, spacing)
            parents = recipe.parents or [IndexFile(each.path) for each in collector.earlier]
            length = writer.finish(
                settings.to_text() | lineage(own_id, parents, is_compact=compact)
            )
            interruptibly(writer.sync, progress.advance)
    return Summary(
        tokens=collector.tokens,
        documents=collector.documents,
        vocabulary=settings.vocabulary,
        parts=parts,
        resumed=resumed,
        skipped=collector.skipped,
        ignored=0,
        bytes=length,
        seconds=time.monotonic() - began,
        unknown=unknown,
        crowded=parts > 1,
    )


def _cutter(recipe: Recipe, known: KeptSymbols | None, scratch: Scratch, budget: Budget) -> Cutter:
    if known:
        return SymbolCutter(scratch, budget.vocabulary, known)
    memory = budget.vocabulary if recipe.tokenizer is None else budget.memory
    return cutter_for(recipe.rules, recipe.tokenizer, scratch, memory)


def _collect(
    batches: Iterable[Draft],
    cutter: Cutter,
    collector: Collector,
    writer: SectionWriter,
    budget: Budget,
    progress: Progress,
) -> Alphabet:
    for batch, numbers in cutter.cut(as_input(batches), budget.reading_threads):
        collector.add(batch, numbers)
        least = _disk_to_sort(collector.tokens)
        tokens = narrowest(collector.numbers.greatest).itemsize * collector.positions
        check_disk(writer, least, (least + tokens) / progress.fraction)
    if not collector.documents:
        raise EmptyCorpusError(collector.skipped)
    progress.stage("Numbering")
    budget.tidy()
    return interruptibly(cutter.alphabet, progress.advance)


def _disk_to_sort(rows: int) -> float:
    return column_bytes(rows) + working_bytes(rows)


def _write_tokens(
    writer: SectionWriter, collector: Collector, alphabet: Alphabet, progress: Progress
) -> tuple[Array, bytes]:
    """Write the tokens, and return them memory-mapped, with a checksum that identifies them.

    The sorted runs depend on nothing else, so the checksum also identifies the checkpoint.
    """
    dtype = narrowest(alphabet.symbols)

    def pieces() -> Iterator[Array]:
        for numbers in collector.numbers.drain():
            piece = np.empty(len(numbers), dtype)
            renumber(numbers, alphabet.table, piece)
            progress.advance()
            yield piece
        yield np.zeros(TOKEN_PADDING, dtype)

    section = writer.add_pieces("tokens", dtype, pieces())
    return writer.read_back(section), section.checksum + section.type.encode()
