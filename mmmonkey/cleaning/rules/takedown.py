"""`--drop-query`: documents that hold a phrase, in their text or anywhere in their records."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from ...index import Contents
from ...index.found import Found
from ...support.arrays import Array
from ...text._characters import is_utf8
from ...text.batch import Given
from ..block import Block, parsed
from ..judging import NO_CAUSE, Judged, Rule
from .phrase import Phrase, QuickTest, folded

APART = " \u0298\u0298 "  # a word that no phrase has, so that none runs from one value to the next


class Takedown(Rule):
    reason = "drop-query"

    def __init__(self, queries: Sequence[str | list[int]], contents: Contents | None) -> None:
        """Ids are looked for in `contents`."""
        self._queries, self._met = queries, set[int]()
        self._phrases = {n: Phrase(each) for n, each in enumerate(queries) if isinstance(each, str)}
        self._test = QuickTest(list(self._phrases.values()))
        self._holders: dict[int, Array] = {}
        for cause, ids in enumerate(queries):
            if contents and not isinstance(ids, str):
                documents = Found.of(contents, [ids]).documents()
                self._holders[cause] = np.concatenate([np.empty(0, np.int64), *documents])

    def examine(self, block: Block) -> Array:
        found: dict[int, list[int]] = {}
        for document, text, keys in self._suspects(block) if self._phrases else ():
            found.setdefault(document, []).extend(self._held_in(text, keys))
        causes = np.full(len(block), NO_CAUSE)
        for document, own in found.items():
            causes[document] = min(own, default=NO_CAUSE)
            self._met.update(own)
        return causes

    def causes(self, judged: Judged, evidence: Array) -> Array:
        for cause, documents in self._holders.items():
            if (holds := np.isin(judged.numbers, documents)).any():
                self._met.add(cause)
                evidence[holds & ((evidence == NO_CAUSE) | (evidence > cause))] = cause
        return evidence

    def match(self, cause: int) -> dict[str, Any]:
        return {"query": self._queries[cause]}

    def unmet(self) -> list[str | list[int]]:
        return [query for cause, query in enumerate(self._queries) if cause not in self._met]

    def bans(self, value: Any) -> bool:
        return bool(self._held_in(str(value), ""))

    def _held_in(self, text: str, keys: str) -> list[int]:
        """One word is too likely to be a key by chance."""
        self._test.learn(text)
        text, keys = folded(text), folded(keys)
        return [
            cause
            for cause, phrase in self._phrases.items()
            if phrase.is_in(text) or (keys and not phrase.is_one_word and phrase.is_in(keys))
        ]

    def _suspects(self, block: Block) -> Iterator[tuple[int, str, str]]:
        """Documents, each with some text that it has and the keys that go with that."""
        documents, form = block.documents, block.header.get("format")
        if spans := block.spelled or (None if block.header.get("ids") else block.given):
            data, starts, ends = spans[:3]
            if not is_utf8(data.tobytes()):  # the quick test would misread it
                passing = np.ones(len(starts), bool)
            else:
                passing = self._test.passing(spans)
            for number in np.flatnonzero(passing).tolist():
                yield (
                    number,
                    str(data[starts[number] : ends[number]].data, errors="surrogateescape"),
                    "",
                )
        yield from self._in_json(documents.metadata)
        if form == "json":  # what stands around a record is written with it
            notes = [_around(parsed(shape).get("note", {})) for shape in block.records.shapes]
            yield from self._in_json([notes[record] for record in documents.owners.tolist()])
        if form == "text":  # a file's name is all the metadata that it has
            names = {
                name: PurePosixPath(name).name.rpartition(".")[0] or name for name in block.files
            }
            held = {name for name, stem in names.items() if self._held_in(stem, "")}
            yield from (
                (n, names[name], "") for n, name in enumerate(documents.sources) if name in held
            )

    def _in_json(self, labels: Sequence[bytes]) -> Iterator[tuple[int, str, str]]:
        spans = Given.of([_unescaped(label) if b"\\" in label else label for label in labels])
        for number in np.flatnonzero(self._test.passing(spans)).tolist():
            keys: list[str] = []
            values = list(_values_in(json.loads(labels[number] or b"{}"), keys))
            yield number, APART.join(values), APART.join(keys)


def _values_in(value: Any, keys: list[str]) -> Iterable[str]:
    waiting = [value]
    while waiting:
        if isinstance(value := waiting.pop(), dict):
            keys += value
            waiting += value.values()
        elif isinstance(value, list):
            waiting += value
        elif value is not None and not isinstance(value, bool):
            yield str(value)


def _unescaped(label: bytes) -> bytes:
    keys: list[str] = []
    values = list(_values_in(json.loads(label), keys))
    return " ".join(values + keys).encode(errors="replace")


def _around(note: dict[str, Any]) -> bytes:
    members = [each for level in note.get("outer", ()) for each in level if isinstance(each, list)]
    if "value" in note:
        members.append([str(note.get("at", [""])[-1]), note["value"]])
    return json.dumps([dict([each]) for each in members]).encode() if members else b""
