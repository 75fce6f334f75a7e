"""Applying the rules to each document in turn, and keeping their verdicts for a later pass."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..support.arrays import Array
from ..support.spool import Scratch
from .block import Block
from .record_source import RecordSource, Workspace

# In the order in which they are applied. Each sees only what those before it have left.
REASONS = ("drop", "drop-query", "against", "duplicates", "near", "cut-repeats")
KEPT = NO_CAUSE = -1


class Judged(NamedTuple):
    """A block, with the rules' verdict on each of its documents."""

    block: Block
    first: int  # its first document's number among all judged, counting `seen` corpora first
    numbers: Array  # each document's number in an index of its corpus, or -1 if it has no token
    tokens: Array
    reasons: Array  # indexes into `REASONS`, or `KEPT`
    causes: Array  # what each document matched, in its rule's own numbering

    @property
    def is_kept(self) -> Array:
        return np.asarray(self.reasons == KEPT)


class Rule(ABC):
    reason: str
    compares = False  # whether it compares with earlier documents, whose numbers are its causes

    def examine(self, block: Block) -> Any:
        """Do the work on a block that can run on any thread, in any order, and return evidence."""
        return None

    @abstractmethod
    def causes(self, judged: Judged, evidence: Any) -> Array:
        """Return each document's cause or `NO_CAUSE`, in corpus order. Only kept ones matter."""

    def match(self, cause: int) -> dict[str, Any]:
        """Describe a cause for the log. This is not called if the rule `compares`."""
        raise NotImplementedError

    def finish(self) -> None:
        """Do any work that is left after the last document."""
        return


def judged_blocks(
    corpus: RecordSource,
    rules: Sequence[Rule],
    space: Workspace,
    stage: str,
    first: int,
    *,
    is_seen: bool,
) -> Iterator[Judged]:
    """Yield each block with the rules' verdicts. A corpus that `is_seen` loses nothing."""

    def examine(block: Block) -> tuple[Block, Array, list[Any]]:
        evidence = [rule.examine(block) for rule in rules]  # this may count the tokens too
        return block, block.tokens.counts(), evidence

    rules, indexed = [rule for rule in rules if rule.compares or not is_seen], 0
    for block, tokens, evidence in corpus.each(examine, space, stage):
        verdicts = np.full((2, len(block)), KEPT)
        judged = Judged(block, first, _numbers(tokens, indexed), tokens, *verdicts)
        for rule, own in zip(rules, evidence, strict=True):
            causes = rule.causes(judged, own)
            is_new = (causes != NO_CAUSE) & judged.is_kept & (not is_seen)
            judged.reasons[is_new] = REASONS.index(rule.reason)
            judged.causes[is_new] = causes[is_new]
        yield judged
        first, indexed = first + len(block), indexed + int(np.count_nonzero(tokens))
    for rule in rules:
        rule.finish()


class Ledger:
    """The verdicts on a whole corpus, for rules that need them all before they can judge any."""

    def __init__(self, blocks: Iterable[Judged], first: int, scratch: Scratch) -> None:
        spool, self._first = scratch.spool(np.int64), first
        for judged in blocks:
            spool.append(np.column_stack([judged.tokens, judged.reasons, judged.causes]).ravel())
        cells, done = scratch.zeros(spool.size, np.int64), 0
        for piece in spool.drain():
            cells[done : (done := done + len(piece))] = piece
        self._rows = cells.reshape(-1, 3)

    def remove(self, reason: str, documents: Array, causes: Array) -> None:
        self._rows[documents - self._first, 1] = REASONS.index(reason)
        self._rows[documents - self._first, 2] = causes

    def gone(self, step: int = 1 << 16) -> Iterator[Array]:
        """Yield the removed documents' numbers in the corpus's index, in ascending order."""
        indexed = 0
        for start in range(0, len(self._rows), step):
            tokens, reasons, _ = self._rows[start : start + step].T
            yield _numbers(tokens, indexed)[(reasons != KEPT) & (tokens > 0)]
            indexed += int(np.count_nonzero(tokens))

    def replay(self, corpus: RecordSource, space: Workspace, stage: str) -> Iterator[Judged]:
        done = indexed = 0
        for block in corpus.each(lambda block: block, space, stage):
            tokens, reasons, causes = self._rows[done : done + len(block)].T.copy()
            if len(tokens) < len(block):
                raise changed(corpus)
            yield Judged(
                block, self._first + done, _numbers(tokens, indexed), tokens, reasons, causes
            )
            done, indexed = done + len(block), indexed + int(np.count_nonzero(tokens))
        if done < len(self._rows):
            raise changed(corpus)


def changed(corpus: RecordSource) -> InputError:
    return InputError(f"{corpus.name} changed while it was being cleaned; run this again.")


def _numbers(tokens: Array, first: int) -> Array:
    return np.where(tokens > 0, np.cumsum(tokens > 0) + (first - 1), -1)
