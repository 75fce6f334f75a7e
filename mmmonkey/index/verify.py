"""Checking that an index is unchanged since it was written, and that it was written correctly."""

from collections import deque
from typing import Annotated, Any

import numpy as np

from ..storage.outline import read_outline
from ..suffixes._part import suffix_bits
from ..suffixes.checks._order_check import is_sorted
from ..suffixes.checks.column_check import first_rows, make_columns
from ..suffixes.compact._compact_part import CompactPart
from ..support.arrays import Array
from ..support.control_characters import escape
from ..support.failures import parsing
from ..support.threads import in_parallel, interruptibly, slices, thread_count
from ..verbs.answer import Answer
from ..verbs.option import Option, Threads
from ..verbs.signature import checked
from ..verbs.verb import verb
from . import Index, reader_of
from .readers.file_reader import ORIGINAL_TEXT, OUTLINE, FileReader

STEP = 1 << 22
WALK = 1 << 17  # positions; a multiple of any spacing of samples


@checked
def verify(
    index: Index,
    *,
    deep: Annotated[
        bool, Option("Also check that the suffix array is sorted, and every column.")
    ] = False,
    threads: Threads = None,
) -> None:
    """Raise `DamagedIndexError` if any byte of the index has changed. This reads each file once.

    With `deep`, also check that the rows are all the suffixes in sorted order, and recompute every
    column. That takes 1.7 bytes of memory for each token of the largest full part.
    """
    for member in reader_of(index).members:
        member.file.check_padding()
        member.file.check_sections(member.file.directory.sections, thread_count(threads))
        if deep:
            member.file.check_pages()
            _check_documents(member)
            _check_originals(member)
            with parsing(member.file.path, OUTLINE):
                deque(read_outline(member.scan.arrays), 0)
            for number, part in enumerate(member.scan.each_part):
                if isinstance(part, CompactPart):
                    _check_compact_part(member, number, part, thread_count(threads))
                else:
                    _check_part(member, number, thread_count(threads))


@verb("book.mmk --deep", extends=verify, stand_in=None, formats=())
def answer(index: Index, deep: bool = False, **options: Any) -> Answer:
    """Check every byte of an index.

    Any damage is reported as an error.
    """
    verify(index, deep=deep, **options)
    more = ", and its rows and columns are right" if deep else ""
    return Answer(text=escape(f"{','.join(index.reader.given_paths)} is intact{more}."))


def _check_documents(member: FileReader) -> None:
    tokens, starts = member.scan.tokens, member.scan.document_starts[:]
    positions, longest = member.tokens + member.documents, 0
    sound = starts[0] == 0 and starts[-1] == positions and not tokens[positions:].any()
    for some in slices(member.documents, STEP):
        bounds = starts[some.start : some.stop + 1].view(np.int64)
        lengths = np.diff(bounds) - 1
        sound = sound and lengths.min() > 0 and 0 <= bounds.min() <= bounds.max() <= positions
        sound = sound and (member.file.is_compact or not tokens.take(bounds[1:] - 1).any())
        longest = max(longest, lengths.max())
    if not sound or longest != member.settings.longest_document:
        raise member.damage()
    member.file.check_coverage(positions)


def _check_originals(member: FileReader) -> None:
    with parsing(member.file.path, ORIGINAL_TEXT):
        originals, starts = member.originals_to_scan, member.scan.document_starts[:]
        if originals and not originals.speller().marks_are_right(starts.view(np.int64)):
            raise ValueError("its marks do not agree with its edits")


def _check_part(member: FileReader, number: int, threads: int) -> None:
    layer, settings = member.scan, member.settings
    part, stored = layer.each_part[number], {n: a[:] for n, a in layer.columns[number].items()}
    stretch, suffixes = stored["stretch"], stored["suffixes"]
    tokens = layer.tokens[stretch[0] : stretch[1]]
    firsts = first_rows(tokens, settings.symbols)
    if firsts[-1] != len(part) or not _equal(firsts, stored["first_rows"]):
        raise member.damage("its rows do not fit its tokens")
    by_position = member.file.directory.version > 1
    if not interruptibly(lambda: is_sorted(part, by_position), lambda: None):
        raise member.damage("its rows are not its suffixes in sorted order")
    corpus = layer.tokens[:], layer.document_starts[:], settings.order
    columns = make_columns(*corpus, stretch, firsts, suffixes, threads)
    for name, column in columns.items():
        if not _equal(column, stored[name]):
            raise member.damage(f"its column {name!r} does not agree with its rows")
    used_of_last_byte = (len(part) * suffix_bits(len(tokens)) - 1) % 8 + 1  # bits; 8 bytes follow
    if int.from_bytes(suffixes[-9:].tobytes(), "little") >> used_of_last_byte:
        raise member.damage("the bits after its last row are not zero")


def _check_compact_part(member: FileReader, number: int, part: CompactPart, threads: int) -> None:
    """Check the order: a walk must reach every rank, and successors must rise within a symbol."""
    first, stop = member.scan.stretches[number]
    starts, span = member.scan.document_starts[:].view(np.int64), stop - first
    firsts = member.scan.columns[number]["first_rows"][:].astype(np.int64)
    ends = starts[slice(*starts.searchsorted([first, stop], "right"))] - 1 - first

    def is_sound(some: slice) -> bool:
        places = np.arange(some.start, min(some.stop + 1, span))
        symbols, successors = part.symbols(places), part.successors.take(places)
        falls = (np.diff(successors) <= 0) & (np.diff(symbols) == 0) & (symbols[1:] > 0)
        ranks = part.ranks(some.start, some.stop)
        after = np.append(ranks, part.ranks(some.stop % span, some.stop % span + 1))[1:]
        step = 1 << part.spacing  # each walk starts from a sample, and must lead into the next
        joins = np.append(np.arange(step, len(ranks), step), len(ranks)) - 1
        documents = np.flatnonzero(ranks < len(ends))
        own = range(*ends.searchsorted([some.start, some.stop]))
        return bool(
            not falls.any()
            and successors.max() < span
            and _equal(part.successors.take(ranks[joins]), after[joins])
            and _equal(documents + some.start, ends[own.start : own.stop])
            and _equal(ranks[documents], np.array(own))
            and part.fits_samples(ranks, some.start)
        )

    has_documents = len(ends) + len(part) == span and ends[-1] == span - 1
    has_all_rows = not firsts[:2].any() and firsts[-1] == len(part) and np.diff(firsts).min() >= 0
    if not (has_documents and has_all_rows):
        raise member.damage("its rows do not fit its tokens")
    if not all(in_parallel(is_sound, slices(span, WALK), threads)):
        raise member.damage("its rows are not its suffixes in sorted order")


def _equal(left: Array, right: Array) -> bool:
    pieces = slices(max(len(left), len(right)), STEP)
    return all(np.array_equal(left[piece], right[piece]) for piece in pieces)
