"""Storing the original text: it waits on disk, and is then encoded as edits to the tokens."""

from array import array
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from itertools import takewhile
from operator import call
from pathlib import Path
from threading import Event
from typing import NamedTuple

import numpy as np

from ..storage.section_writer import SectionWriter
from ..support._pages import Checked
from ..support.arrays import Array
from ..support.spool import Scratch, Spool
from ..support.threads import in_parallel, slices, wait_for
from ..support.zstd_frames import compress_parts
from ..text.batch import Batch
from ..text.originals._edit_encoder import Editor
from ..text.originals.stored_text import SECTION, TABLE
from ..text.originals.token_alignment import Placed, placed_blocks
from ..text.rules import Rules
from ..text.units import Alphabet, Spellings, codec_for

# Positions per frame (a hit decompresses a whole frame) and between marks (it decodes half of
# those, on average). Both are multiplied for letters, to cover about as much text.
FRAME, STEP, FOR_LETTERS = 1 << 13, 1 << 7, 4
TASK = 1 << 16  # positions per task
NO_TEXT = -1


class Frame(NamedTuple):
    data: Array
    characters: int  # how many of its last document's characters it holds
    is_new: bool  # whether that document starts in this frame


class GivenText:
    def __init__(self, scratch: Scratch) -> None:
        self._text, self._documents = scratch.spool(np.uint8), scratch.spool(np.int64)
        self._lacking = 0  # the number of documents with no original text
        self._open: int | None = None  # where the text of an unfinished document starts

    def add(self, batch: Batch, closes: Array) -> None:
        """Append the batch's original text. `closes` marks the spans that end a document."""
        size = self._text.size
        if batch.given is None:
            starts, ends = np.full(len(closes), size), np.full(len(closes), NO_TEXT)
        else:
            data, starts, ends, lacking = batch.given
            self._text.append(data[starts[0] : ends[-1]])
            starts, ends = (places + (size - starts[0]) for places in (starts, ends))
            ends[list(lacking)] = NO_TEXT
        if self._open is not None:
            starts[0] = self._open
        self._open = int(starts[-1]) if batch.unfinished else None
        self._lacking += int(np.count_nonzero(ends[closes] == NO_TEXT))
        self._documents.append(np.column_stack([starts, ends])[closes].ravel())

    def frames(self, rules: Rules, alphabet: Alphabet, symbols: Array) -> "Frames | None":
        """Plan the frames, after the last `add`. Return None if no document has any text."""
        if not self._text.size:
            return None
        self._text.append(np.zeros(8))  # the spare bytes that an `Editor` needs
        sections = {name: Checked(array) for name, array in alphabet.sections.items()}
        spellings = (
            alphabet.spellings
            or codec_for(rules, sections, alphabet.symbols, "The new index").spellings_of_symbols()
        )
        scale = FOR_LETTERS if rules.traits.is_small else 1
        size, step = FRAME * scale, STEP * scale
        text, documents = self._text.mapped(), self._documents.mapped().reshape(-1, 2)
        tasks = _tasks(spellings, symbols, text, documents, size, step)
        return Frames(tasks, array("Q", [size, step, self._lacking]))


class Frames(NamedTuple):
    tasks: Iterator[Callable[[], list[Frame]]]
    table: "array[int]"  # the table of frames so far; it grows as they are encoded


@contextmanager
def writing_originals(
    frames: Frames | None, writer: SectionWriter, threads: int, tick: Callable[[], None]
) -> Iterator[None]:
    """Encode the original text in the background while the `with` block sorts, then write it.

    Aligning the tokens with the text is sequential, so it is overlapped with the sort.
    """
    if frames is None:
        yield
        return
    tasks, table = frames
    is_given_up = Event()

    def make(spool: Spool) -> None:
        before = 0
        wanted = takewhile(lambda _: not is_given_up.is_set(), tasks)
        for made in in_parallel(call, wanted, min(threads, 2)):
            for data, characters, is_new in made:
                table.extend([spool.size, before])
                spool.append(data)
                before = characters + (0 if is_new else before)
        table.append(spool.size)

    with closing(Scratch(Path(writer.file.name).parent)) as scratch, ThreadPoolExecutor(1) as pool:
        spool = scratch.spool(np.uint8)
        job = pool.submit(make, spool)
        try:
            if threads == 1:
                wait_for(job, tick)
            yield
            wait_for(job, tick)
        finally:
            is_given_up.set()
        writer.add_pieces(SECTION, np.dtype(np.uint8), spool.drain())
        writer.add(TABLE, np.array(table, np.uint64))


def _tasks(
    spellings: Spellings, symbols: Array, text: Array, documents: Array, size: int, step: int
) -> Iterator[Callable[[], list[Frame]]]:
    """Yield tasks that each encode a few frames, and that can run on any thread."""

    def edit(block: Placed, at: int, opens: bool) -> list[Frame]:
        editor, made = Editor(spellings.words, text), []
        for some in slices(len(block.symbols), size):
            own, bounds, kinds = (column[some] for column in block)
            *parts, characters = editor.frame(own, bounds, kinds, at, opens, step)
            made.append(Frame(compress_parts(parts), characters, not own.all()))
            at, opens = int(bounds[-1, 1]), not own[-1]
        return made

    at, opens = int(documents[0, 0]), True
    for block in placed_blocks(spellings, symbols, text, documents, max(TASK, size)):
        yield partial(edit, block, at, opens)
        at, opens = int(block.bounds[-1, 1]), not block.symbols[-1]
