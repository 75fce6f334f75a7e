"""The passes of `clean` over a corpus.

One pass both judges and writes, unless a rule needs all the other verdicts before it can give its
own. In that case a first pass stores the verdicts in a ledger.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from ..errors import EmptyCorpusError
from ..index import CorpusReader
from ..support.threads import in_parallel
from .index_corpus import IndexCorpus
from .index_output import IndexOutput
from .ledger import KEPT, REASONS, Judged, Ledger, Rule, judged_blocks
from .output import Output
from .record_source import RecordSource, Workspace
from .removal_log import Log
from .rules.cut_repeats import Cut, CutRepeats
from .rules.near_duplicates import Near
from .writers.record_writer import Style


class Removed(NamedTuple):
    """The amount that one option of `clean` removed."""

    documents: int = 0
    tokens: int = 0  # in those documents, plus the tokens cut out of others
    shortened: int = 0  # documents that lost only some of their tokens


class Cutting(NamedTuple):
    length: int
    at: str


class Pipeline:
    def __init__(
        self,
        corpus: RecordSource,
        seen: list[RecordSource],
        rules: list[Rule],
        cutting: Cutting | None,
        space: Workspace,
        log_file: BinaryIO | None,
    ) -> None:
        self._corpus, self._seen, self._rules = corpus, seen, rules
        self._cutting, self._space = cutting, space
        self._log = Log(log_file, rules, space.scratch) if log_file else None
        self._repeats: CutRepeats | None = None
        self._documents, self._tokens = Counter[int](), Counter[int]()  # by reason
        self._shortened = 0
        self.has_loose = False  # some documents came from no record
        self.fields: set[str] = set()  # the fields that held the text of the other documents

    def run(self, output: Output, style: Style) -> None:
        corpus, space, first = self._corpus, self._space, self._read_seen()
        near = next((rule for rule in self._rules if isinstance(rule, Near)), None)
        keeps_rows = (
            isinstance(output, IndexOutput)
            and isinstance(corpus, IndexCorpus)
            and not self._cutting
        )
        ledger = None
        if self._rules and (near or self._cutting or keeps_rows):
            ledger = Ledger(self._judged(corpus, "Reading", first), first, space.scratch)
            for documents, causes in near.pairs([*self._seen, corpus], first) if near else ():
                ledger.remove("near", documents, causes)
        gone = ledger.gone() if ledger else ()
        if self._cutting:
            self._repeats = CutRepeats(
                corpus, self._together(), gone, *self._cutting, space, traced=bool(self._log)
            )
        elif isinstance(output, IndexOutput) and isinstance(corpus, IndexCorpus):
            output.keep_rows(corpus.reader, gone, space)
        blocks = (
            ledger.replay(corpus, space, "Writing")
            if ledger
            else self._judged(corpus, "Cleaning", first)
        )
        output.write(self._rendered(blocks, output, style), style, space)

    def kept(self) -> Removed:
        return Removed(self._documents[KEPT], self._tokens[KEPT], self._shortened)

    def removed(self) -> dict[str, Removed]:
        reasons = [rule.reason for rule in self._rules] + ["cut-repeats"] * bool(self._cutting)
        return {
            reason: Removed(
                self._documents[n], self._tokens[n], self._shortened * (reason == "cut-repeats")
            )
            for n, reason in enumerate(REASONS)
            if reason in reasons
        }

    def _read_seen(self) -> int:
        """Pass the `seen` corpora through the rules, and return their number of documents."""
        count = 0
        for corpus in self._seen if any(rule.compares for rule in self._rules) else ():
            for last in deque(self._judged(corpus, "Reading what was seen", count), 1):
                count = last.first + len(last.block)
        return count

    def _judged(self, corpus: RecordSource, stage: str, first: int) -> Iterator[Judged]:
        is_seen = corpus is not self._corpus
        blocks = judged_blocks(corpus, self._rules, self._space, stage, first, is_seen=is_seen)
        return self._log.noting(blocks, are_seen=is_seen) if self._log else blocks

    def _together(self) -> CorpusReader:
        own, earlier = self._corpus.index(self._space).reader, []
        for corpus in self._seen:
            with suppress(EmptyCorpusError):
                earlier += corpus.index(self._space).reader.paths
        return CorpusReader([*earlier, *own.paths]) if earlier else own

    def _rendered(self, blocks: Iterable[Judged], output: Output, style: Style) -> Iterator[Any]:
        def finish(judged: Judged) -> tuple[Judged, list[Cut], Any]:
            cuts = self._repeats.cuts(judged) if self._repeats else []
            with judged.block.taking_apart():
                rest = judged.block.without(
                    ~judged.is_kept, [each for cut in cuts for each in cut.ranges]
                )
                return judged, cuts, output.render(rest, style)

        for judged, cuts, rendered in in_parallel(
            finish, blocks, self._space.budget.reading_threads
        ):
            self._account_for(judged, cuts)
            yield rendered

    def _account_for(self, judged: Judged, cuts: list[Cut]) -> None:
        """Update the totals and the log. Framing counts only if it held a phrase to take down."""
        block, reasons, cutting = judged.block, judged.reasons, REASONS.index("cut-repeats")
        counts = ~block.documents.is_framing | (reasons == REASONS.index("drop-query"))
        for reason in set(reasons.tolist()):
            self._documents[reason] += int(np.count_nonzero(counts & (reasons == reason)))
            self._tokens[reason] += int(judged.tokens[reasons == reason].sum())
        lost = sum(cut.tokens for cut in cuts if cut.ranges)
        self._tokens.update({KEPT: -lost, cutting: lost})
        self._shortened += len({cut.document for cut in cuts if cut.ranges})
        self.has_loose |= block.is_loose
        with block.taking_apart():
            self.fields.update(block.header.get("fields", ()))
        if self._log:
            listed = np.flatnonzero(counts & (reasons != KEPT) & (reasons != cutting)).tolist()
            copies = (
                list(self._repeats.first_copies(judged, cuts)) if self._repeats and cuts else []
            )
            with block.taking_apart():
                self._log.add(judged, listed, cuts, copies)
