"""The rule for `--drop`, which removes documents by source, number or metadata value."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ...index.queries.options import Where
from ...index.queries.selection import WantedValues, conditions_of, document_number, hidden_source
from ...index.readers.metadata_fields import (
    field_names,
    no_such_field,
    parse_metadata,
    text_of,
    values_at,
)
from ...support.arrays import Array
from ..block import Block
from ..ledger import NO_CAUSE, Judged, Rule

BLOCKS_LISTED = 10  # blocks whose field names are collected for an error message


class Drop(Rule):
    reason = "drop"

    def __init__(self, where: Where, sources: Callable[[], Iterable[str]]) -> None:
        self._wanted = [WantedValues(*each, sources) for each in conditions_of(where).items()]
        self._numbers = {
            text: document_number(text)
            for wanted in self._wanted
            for text in (wanted.texts if wanted.name == "document" else ())
        }
        self._held: set[str] = set()  # the fields that some document's metadata has
        self._listed: list[list[str]] = []
        self._documents = 0

    def examine(self, block: Block) -> list[Array | None]:
        names = {wanted.name for wanted in self._wanted}
        labels = block.documents.metadata
        if names <= {"source", "document"}:
            labels = [label for label in labels if b'"source":' in label][:1]
        with block.taking_apart():
            records = parse_metadata(labels)
        self._held |= {name for name in names if any(name in record for record in records)}
        if len(self._listed) < BLOCKS_LISTED:
            self._listed.append(list(dict.fromkeys(field_names(records))))
        return [self._fitting(wanted, block, records) for wanted in self._wanted]

    def causes(self, judged: Judged, evidence: list[Array | None]) -> Array:
        causes = np.full(len(judged.block), NO_CAUSE)
        for cause, fits in reversed(list(enumerate(evidence))):
            causes[np.isin(judged.numbers, [*self._numbers.values()]) if fits is None else fits] = (
                cause
            )
        self._documents += int(np.count_nonzero(judged.tokens))
        return causes

    def match(self, cause: int) -> dict[str, Any]:
        wanted = self._wanted[cause]
        return {"field": wanted.name} | (
            {"value": wanted.texts[0]} if len(wanted.texts) == 1 else {}
        )

    def finish(self) -> None:
        for wanted in self._wanted:
            if wanted.name == "document":
                wanted.unmet = {
                    text: None for text, n in self._numbers.items() if n >= self._documents
                }
            elif wanted.name != "source" and wanted.name not in self._held:
                raise no_such_field(wanted.name, (name for some in self._listed for name in some))
            elif wanted.name == "source" and "source" in self._held and wanted.is_all_unmet:
                raise hidden_source(wanted.texts[0])

    def unmet(self) -> dict[str, list[str]]:
        return {wanted.name: list(wanted.unmet) for wanted in self._wanted if wanted.unmet}

    def bans(self, value: Any) -> bool:
        return any(text_of(value) in wanted.texts for wanted in self._wanted)

    def _fitting(self, wanted: WantedValues, block: Block, records: list[Any]) -> Array | None:
        """Mark the matching documents. Return None for `document`: numbers are not yet known."""
        if wanted.name == "document":
            return None
        if wanted.name == "source":
            fits = {name: wanted.fits((name,)) for name in block.files}
            return np.fromiter(map(fits.__getitem__, block.documents.sources), bool, len(block))
        values = [values_at(record, wanted.name) for record in records]
        if any(each != (None,) for each in values):
            self._held.add(wanted.name)
        counted = zip(values, block.documents.is_framing.tolist(), strict=True)
        return np.array([not is_framing and wanted.fits(own) for own, is_framing in counted], bool)
