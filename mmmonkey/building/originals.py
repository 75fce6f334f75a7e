"""Keeping the text as it was given until the tokens are known, and then writing how it differs."""

from array import array
from collections.abc import Iterator

import numpy as np

from ..storage.writing import Writer
from ..support.arrays import Array
from ..support.frames import compress_parts
from ..support.spool import Scratch
from ..support.threads import in_parallel, slices
from ..text.batch import Batch
from ..text.originals._writing import Editor
from ..text.originals.placing import Placed, placed_blocks
from ..text.originals.reading import SECTION, TABLE
from ..text.units import Codec
from .progress import Progress

# The positions of a frame, all of which a hit decompresses, and those between two marks, half of
# which it spells. Letters have several times as many, for as much text.
FRAME, STEP, FOR_LETTERS = 1 << 13, 1 << 7, 4
TASK = 1 << 16  # positions
NO_TEXT = -1


class OriginalsWriter:
    def __init__(self, scratch: Scratch) -> None:
        self._text, self._documents = scratch.spool(np.uint8), scratch.spool(np.int64)
        self._lacking = 0  # documents
        self._open: int | None = None  # where the text of an unfinished document starts

    def add(self, batch: Batch, closes: Array) -> None:
        """`closes` tells which of the batch's spans end a document."""
        size = self._text.size
        if batch.given is None:
            starts, ends = np.full((2, len(closes)), [[size], [NO_TEXT]])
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

    @property
    def has_text(self) -> bool:
        return self._text.size > 0

    def write(
        self, writer: Writer, symbols: Array, codec: Codec, threads: int, progress: Progress
    ) -> None:
        self._text.append(np.zeros(8))
        text, documents = self._text.mapped(), self._documents.mapped().reshape(-1, 2)
        scale = FOR_LETTERS if codec.rules.traits.is_small else 1
        size, step, spellings = FRAME * scale, STEP * scale, codec.spellings_of_symbols()
        table = array("Q", [size, step, self._lacking])

        def tasks() -> Iterator[tuple[Placed, int, bool]]:
            at, opens = int(documents[0, 0]), True
            for block in placed_blocks(spellings, symbols, text, documents, max(TASK, size)):
                yield block, at, opens
                at, opens = int(block.bounds[-1, 1]), not block.symbols[-1]

        def edit(task: tuple[Placed, int, bool]) -> list[tuple[Array, int, bool]]:
            """Each frame, the characters of its last document, and whether that starts in it."""
            (block, at, opens), editor, made = task, Editor(spellings.words, text), []
            for some in slices(len(block.symbols), size):
                own, bounds, kinds = (column[some] for column in block)
                *parts, characters = editor.frame(own, bounds, kinds, at, opens, step)
                made.append((compress_parts(parts), characters, not own.all()))
                at, opens = int(bounds[-1, 1]), not own[-1]
            return made

        def frames() -> Iterator[Array]:
            offset = before = 0
            for made in in_parallel(edit, tasks(), threads):
                for frame, characters, is_new in made:
                    table.extend([offset, before])
                    offset, before = offset + len(frame), characters + (0 if is_new else before)
                    yield frame
                progress.advance()
            table.append(offset)

        writer.add_pieces(SECTION, np.dtype(np.uint8), frames())
        writer.add(TABLE, np.array(table, np.uint64))
