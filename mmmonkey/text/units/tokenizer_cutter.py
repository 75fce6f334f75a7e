"""Running a tokenizer over a corpus."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from threading import Semaphore
from typing import NamedTuple

import numpy as np

from ...errors import BudgetError, InputError
from ...messages import option
from ...support.arrays import Array
from ...support.spool import Scratch
from ...support.system.limits import usable_cores
from ...support.threads import in_parallel
from ...support.zstd_frames import compress
from ..batch import Batch, in_groups
from ..batch_drafts import Draft, finished
from ..characters import code_points
from ..traits import Traits
from .cutter import Alphabet
from .integers import IntegerCutter
from .subword_offsets import Aligner
from .subword_table import SubwordTable
from .tokenizer import Tokenizer
from .tokenizer_splitter import CONTEXT, PIECE, Splitter

AT_ONCE = 1 << 18  # bytes of text in one call of the tokenizer, unless one piece has more
MEMORY_PER_BYTE = 400  # bytes of memory for each byte of a piece, at worst


class TextPieces(NamedTuple):
    """A batch's spans, split into texts for the tokenizer. Most spans are one piece."""

    texts: list[str]
    skips: dict[int, int]  # for each piece that overlaps the previous one: the ids to drop
    counts: Array  # the number of pieces in each span


class TokenizerCutter(IntegerCutter):
    def __init__(self, scratch: Scratch, memory: int, description: str) -> None:
        """Load the tokenizer. It has its own vocabulary, so `memory` is for text with no cut."""
        super().__init__(scratch, memory, Traits(takes_ids=True))
        self._description, self._unknown = description, 0
        self._subwords, self._tokenizer = SubwordTable(description), Tokenizer(description)
        self._aligner = Aligner(self._tokenizer, self._subwords)
        self._splitter = Splitter(self._tokenizer)
        self._longest = max(memory // 2 // MEMORY_PER_BYTE, AT_ONCE // 2)
        self._long_pieces = Semaphore(2)  # `_longest` leaves memory for two at a time

    def alphabet(self) -> Alphabet:
        alphabet = super().alphabet()
        alphabet.sections["tokenizer"] = compress(self._description.encode())
        values = alphabet.sections["values"].view(np.int64)
        spellings = self._subwords.of_ids(values if len(values) else np.arange(alphabet.symbols))
        return alphabet._replace(unknown=self._unknown, spellings=spellings)

    def cut(self, drafts: Iterable[Draft], threads: int) -> Iterator[tuple[Batch, Array]]:
        # The tokenizer always spreads a list of texts over every core; that cannot be limited.
        every_core = threads >= usable_cores()
        callers = min(threads, max(threads // 8, 2)) if every_core else threads

        def tokenize(task: tuple[Batch, TextPieces | None]) -> Batch:
            batch, pieces = task
            if pieces:
                is_long = max(map(len, pieces.texts), default=0) > 2 * PIECE
                with self._long_pieces if is_long else nullcontext():
                    return self._as_ids(batch, pieces, every_core)
            if batch.data.max() > self._subwords.greatest_id:
                raise InputError(f"{batch.source} holds an id that the tokenizer does not have.")
            return batch

        tasks = ((each, None if each.holds_ids else self._split(each)) for each in finished(drafts))
        unknown = self._subwords.unknown
        for batch, numbers in super().cut(in_parallel(tokenize, tasks, callers), 1):
            if unknown is not None:
                self._unknown += int(np.count_nonzero((batch.data == unknown) & (numbers > 0)))
            yield batch, numbers

    def _split(self, batch: Batch) -> TextPieces:
        data, last = batch.data.tobytes(), len(batch.starts) - 1
        bounds = zip(batch.starts.tolist(), batch.ends.tolist(), strict=True)
        spans = [data[start:end].decode() for start, end in bounds]
        # Only long spans need the splitter, and those that may continue across batches.
        to_cut = batch.ends - batch.starts > PIECE
        to_cut[:1] = to_cut[-1:] = True
        pieces, done = TextPieces([], {}, np.ones(len(spans), np.int64)), 0
        for span in np.flatnonzero(to_cut).tolist():
            pieces.texts.extend(spans[done:span])
            cut = list(self._splitter.pieces(spans[span], batch.unfinished and span == last))
            for text, skip in cut:
                self._check_length(text, batch)
                if skip:
                    pieces.skips[len(pieces.texts)] = skip
                pieces.texts.append(text)
            pieces.counts[span], done = len(cut), span + 1
        self._check_length(self._splitter.held, batch)
        return pieces

    def _check_length(self, piece: str, batch: Batch) -> None:
        may_be_long = 4 * len(piece) > self._longest  # this test saves encoding most pieces
        if may_be_long and len(piece.encode()) > self._longest:
            raise BudgetError(
                f"{batch.source} has over {self._longest:,} bytes with no end of a word, which the"
                f" tokenizer must take whole; raise {option('memory')} by {2 * MEMORY_PER_BYTE}M"
                " for each MB of them, or cut the text into shorter documents."
            )

    def _as_ids(self, batch: Batch, pieces: TextPieces, every_core: bool) -> Batch:
        texts, skips, counts = pieces
        encoded = map(self._tokenizer.encode_flat, _calls(texts, every_core))
        ids, sizes = map(np.concatenate, zip(*encoded, strict=True))
        starts, kept = sizes.cumsum() - sizes, np.ones(len(ids), bool)
        breaks = {
            piece: self._breaks(text, ids[starts[piece] :][: sizes[piece]], skips.get(piece, 0))
            for piece, text in enumerate(texts if batch.counts_lines else [])
            if "\n" in text
        }
        for piece, skip in skips.items():
            kept[starts[piece] :][:skip] = False
            sizes[piece] -= skip
        # Each span gets a spare slot after its ids, which shifts the ids of later spans.
        bounds, spans = np.append(0, sizes.cumsum()), np.arange(len(counts))
        starts, ends = bounds[:-1] + spans.repeat(counts), bounds[counts.cumsum()]
        moved = (starts[piece] + own for piece, own in breaks.items())
        batch = batch._replace(breaks=np.concatenate([batch.breaks, *moved]))
        return batch.of_ids(np.insert(ids[kept], ends, 0), ends + spans)

    def _breaks(self, text: str, ids: Array, skip: int) -> Array:
        """Return the index of the token after each line feed, ignoring the piece's overlap."""
        feeds = np.flatnonzero(code_points(text) == ord("\n"))
        own = feeds[feeds >= CONTEXT] if skip else feeds
        return self._aligner.starts(text, ids)[skip:].searchsorted(own, "right")


def _calls(texts: list[str], every_core: bool) -> Iterable[list[str]]:
    """Group texts into one or more tokenizer calls. Only a long record makes a batch large."""
    if texts and not every_core:
        return ([text] for text in texts)
    if sum(map(len, texts)) <= 2 * AT_ONCE:
        return [texts]
    return in_groups(texts, lambda text: len(text.encode()), AT_ONCE)
