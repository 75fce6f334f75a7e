"""What is left of a corpus as documents and passages are taken out of it."""

import secrets
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..suffixes._part import TOKEN_PADDING, Parts
from ..support.arrays import Array
from ..support.failures import parsing
from ..support.spool import Scratch
from ..support.threads import in_parallel, slices
from ._copies import FirstDocuments, Scan
from ._remains import Kind, clear, coverage, cut, fill_sieve
from .contents import Contents
from .member import Member
from .places import document_bounds

STEP = 1 << 14  # documents, or words of bits
RANGES = 64


class Documents(NamedTuple):
    """Some of one file's, in order, with their positions in the whole corpus."""

    file: int
    numbers: Array
    starts: Array
    stops: Array  # after their 0s

    @property
    def lengths(self) -> Array:
        return np.asarray(self.stops - self.starts - 1)

    def some(self, which: Array) -> "Documents":
        return Documents(self.file, self.numbers[which], self.starts[which], self.stops[which])


class Copies(NamedTuple):
    """Some ascending positions, and for each where the run that starts there first does."""

    positions: Array
    firsts: Array


Doomed = Iterator[tuple[Array, Array]]  # ascending documents, and a position of each one's original


class Remains:
    """A bit for each position. Only what is still kept counts as a first copy.

    Unless they are `traced`, which takes a second pass, the originals of runs are not known.
    """

    def __init__(
        self,
        contents: Contents,
        scratch: Scratch,
        threads: int,
        advance: Callable[[], None],
        *,
        traced: bool,
    ) -> None:
        self.contents, self._scratch, self._threads = contents, scratch, threads
        self._advance, self._traced = advance, traced
        self._offsets, positions = contents.part_offsets()
        self.kept = scratch.zeros(positions // 64 + 1, np.uint64)
        self.kept[:] = 2**64 - 1
        ends = np.array([_check_documents(member) for member in contents.members])
        clear(self.kept, ends, ends + TOKEN_PADDING)
        self.tokens_cut = self.documents_cut = 0  # of the documents that stay
        self.cuts: Copies | None = None  # for the start of each covered stretch

    def remove(self, documents: Array) -> int:
        """Some ascending ones that are still kept. Gives their tokens."""
        starts, stops = document_bounds(self.contents, documents)
        clear(self.kept, starts, stops)
        return int((stops - starts - 1).sum())

    def documents(self) -> Iterator[Documents]:
        """Those that are kept."""
        for file, member in enumerate(self.contents.members):
            for some in slices(member.documents, STEP):
                numbers = np.arange(some.start, some.stop) + member.first_document
                found = Documents(file, numbers, *document_bounds(self.contents, numbers))
                ends = (found.stops - 1).view(np.uint64)
                yield found.some(self.kept[ends >> 6] >> (ends & 63) & 1 == 1)
                self._advance()

    def duplicates(self) -> Doomed:
        members = self.contents.members
        files = Parts([member.scan.each_part[0] for member in members], self.contents.tables)
        slots = 1 << (self.contents.documents * 4 // 3).bit_length()
        table = self._scratch.zeros(2 * slots, np.uint64).reshape(-1, 2)
        offsets = np.array(self.contents.file_offsets(), np.int64)
        # The seed changes no answer. It keeps any corpus from making the table slow.
        seen = FirstDocuments(files, offsets, table, secrets.randbits(64))
        for some in self.documents():
            firsts = seen.add(some.file, some.starts, some.lengths)
            yield some.numbers[firsts < some.starts], firsts[firsts < some.starts]

    def near_duplicates(self, share: float, length: int) -> Doomed:
        """Those with that share of their tokens in runs that also start earlier."""
        marks = self._later_runs(length)
        doomed, middles = self._scratch.spool(np.int64), self._scratch.spool(np.int64)
        for some in self.documents():
            covered, middle = coverage(marks, length, some.starts, some.stops)
            is_near = covered / some.lengths >= share
            doomed.append(some.numbers[is_near])
            middles.append(middle[is_near])
        marks[:] = 0
        for piece in _pieces(firsts := middles.mapped()):
            np.bitwise_or.at(marks, piece >> 6, np.uint64(1) << (piece & 63).view(np.uint64))
        if self._traced:
            firsts = self._copies(length, self.kept, marks).firsts
        return zip(_pieces(doomed.mapped()), _pieces(firsts), strict=True)

    def cut_repeats(self, length: int) -> Doomed:
        """Take out the tokens of runs that also start earlier. Gives what that leaves empty."""
        marks, whole = self._later_runs(length), self.kept
        self.kept = self._scratch.zeros(len(whole), np.uint64)
        self.kept[:] = whole
        emptied, members = self._scratch.spool(np.int64), self.contents.members
        kinds, file = np.empty(0, np.uint8), -1
        for some in self.documents():
            member = members[some.file]
            if some.file != file:
                kinds, file = _kinds_of_symbols(member), some.file
            text = member.scan.each_part[0], member.first_position, kinds
            lost = cut(self.kept, marks, length, some.starts, some.stops, *text)
            emptied.append(some.numbers[lost == some.lengths])
            lost = lost[lost < some.lengths]
            self.tokens_cut += int(lost.sum())
            self.documents_cut += int(np.count_nonzero(lost))
        self.cuts = cuts = self._copies(length, whole, marks) if self._traced else None
        for documents in _pieces(emptied.mapped()):
            starts, _ = document_bounds(self.contents, documents)
            yield documents, cuts.firsts[cuts.positions.searchsorted(starts)] if cuts else starts

    def sieve(self) -> Array:
        """For a build that takes the kept rows as they are sorted."""
        sieve = self._scratch.zeros(2 * len(self.kept), np.uint64).reshape(-1, 2)
        fill_sieve(self.kept, sieve)
        return sieve

    def _later_runs(self, length: int) -> Array:
        marks = self._scratch.zeros(len(self.kept), np.uint64)
        self._scan(length, self.kept, marks)
        return marks

    def _copies(self, length: int, kept: Array, marks: Array) -> Copies:
        positions = self._scratch.spool(np.int64)
        for some in slices(len(marks), STEP):
            bits = np.unpackbits(marks[some].view(np.uint8), bitorder="little")
            positions.append(np.flatnonzero(bits.view(bool)) + 64 * some.start)
        copies = Copies(positions.mapped(), self._scratch.zeros(positions.size, np.int64))
        if positions.size:
            self._scan(length, kept, marks, *copies)
        return copies

    def _scan(self, length: int, *arrays: Array) -> None:
        scan = Scan(self.contents.suffix_array_to_scan, self._offsets, length, *arrays)
        ranges = self.contents.row_ranges(RANGES)
        for _ in in_parallel(lambda rows: scan.through(*rows), ranges, self._threads):
            self._advance()


def _check_documents(member: Member) -> int:
    """The kernels trust their starts. Gives the position after the last."""
    starts, end = member.scan.document_starts.view(np.int64), member.tokens + member.documents
    if starts[0] or starts[member.documents] != end:
        raise member.damage()
    for some in slices(member.documents, STEP):
        own = starts[some.start : some.stop + 1]
        if np.diff(own).min() < 2 or own.min() < 0 or own.max() > end:
            raise member.damage()
    return member.first_position + end


def _kinds_of_symbols(member: Member) -> Array:
    traits = member.rules.traits
    if not traits.is_small and not traits.is_subword:
        return np.zeros(1, np.uint8)
    with parsing(member.file.path, "its vocabulary"):
        words = member.codec.spellings_of_symbols().words.in_bytes()
    kinds = [0]
    for word in words:
        if word and 0x80 <= word[0] < 0xC0:
            kinds.append(Kind.INSIDE)
        elif not member.rules.verbatim and word.decode(errors="replace").isspace():
            kinds.append(Kind.BLANK)
        else:
            kinds.append(0)
    return np.array(kinds, np.uint8)


def _pieces(array: Array) -> Iterator[Array]:
    return (array[some] for some in slices(len(array), STEP))
