"""The rule for `--duplicates`, which removes documents whose tidied text is an earlier one's."""

import secrets

import numpy as np

from ...support.arrays import Array
from ...support.spool import Scratch
from ...support.threads import slices
from ...text.batch import Given
from ...text.rules import Rules
from ..block import Block
from ..ledger import NO_CAUSE, Judged, Rule
from ..tidy_block import tidied
from ._fingerprints import fingerprints, first_with

FIRST_SLOTS = STEP = 1 << 16


class Duplicates(Rule):
    reason, compares = "duplicates", True

    def __init__(self, rules: Rules, scratch: Scratch) -> None:
        # Bytes and subwords are verbatim by their nature, and not because the user said so.
        self._is_verbatim = rules.verbatim and not rules.traits.is_numeric
        # The seeds change no result. They stop anyone from crafting a fingerprint collision.
        self._seeds = secrets.randbits(64), secrets.randbits(64)
        self._scratch, self._table, self._used = scratch, np.zeros((FIRST_SLOTS, 3), np.uint64), 0

    def examine(self, block: Block) -> Array:
        """Fingerprint each document. Those with no text get none, as their records may differ."""
        texts = self._texts(block)
        keys = fingerprints(*texts[:3], self._seeds)
        keys[texts.starts == texts.ends] = 0
        return keys

    def causes(self, judged: Judged, evidence: Array) -> Array:
        numbers = np.arange(len(evidence)) + judged.first
        rows = np.column_stack([evidence, numbers.astype(np.uint64)])
        rows[~judged.is_kept] = 0
        self._make_room(len(rows))
        firsts = first_with(self._table, rows)
        is_copy = (rows[:, 0] != 0) & (firsts < numbers)
        self._used += len(rows) - int(np.count_nonzero(is_copy))
        return np.where(is_copy, firsts, NO_CAUSE)

    def _texts(self, block: Block) -> Given:
        if self._is_verbatim or block.header.get("ids"):
            return block.given
        return block.tidied or tidied(block.given, Rules())

    def _make_room(self, more: int) -> None:
        if (wanted := (self._used + more) * 4 // 3) >= len(old := self._table):
            self._table = self._scratch.zeros(3 << wanted.bit_length(), np.uint64).reshape(-1, 3)
            for some in slices(len(old), STEP):
                first_with(self._table, old[some])
