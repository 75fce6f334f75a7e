"""The rule for `--drop-query`, which removes documents with a phrase anywhere in their records."""

import json
from base64 import b64decode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from ...errors import UsageError
from ...index import CorpusReader
from ...index.queries.searcher import Searcher
from ...messages import option
from ...sources.formats import COLUMNAR_FORMATS
from ...support.arrays import Array
from ...text.batch import Given
from ..block import Block, parsed
from ..ledger import NO_CAUSE, Judged, Rule
from .takedown_phrase import QuickTest, TakedownPhrase, folded, unescaped

APART = " \u0298\u0298 "  # a word that no phrase has, so that no match spans two values


class Takedown(Rule):
    reason = "drop-query"

    def __init__(self, queries: Sequence[str | list[int]], reader: CorpusReader | None) -> None:
        """Compile the phrases, and search `reader` for the queries that are token ids."""
        self._queries, self._met = queries, set[int]()
        self._phrases = {
            n: TakedownPhrase(each) for n, each in enumerate(queries) if isinstance(each, str)
        }
        self._test = QuickTest(list(self._phrases.values()))
        self._has_several_words = any(len(p.typed.split()) > 1 for p in self._phrases.values())
        self._holders: dict[int, Array] = {}
        for cause, ids in enumerate(queries):
            if reader and not isinstance(ids, str):
                documents = Searcher(reader).hits(ids).documents()
                self._holders[cause] = np.concatenate([np.empty(0, np.int64), *documents])

    def examine(self, block: Block) -> Array:
        found: dict[int, list[int]] = {}
        held_in = lru_cache(1)(self._held_in)  # a record's documents come one after another
        for document, text, keys in self._suspects(block) if self._phrases else ():
            found.setdefault(document, []).extend(held_in(text, keys))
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
        """Return the numbers of the phrases that occur in the text or in its JSON keys.

        A phrase of one word is not searched for in the keys, where it could well occur by chance.
        """
        self._test.learn(text := _in_both_forms(text))
        text, keys = folded(text), folded(keys)
        return [
            cause
            for cause, phrase in self._phrases.items()
            if phrase.is_in(text) or (keys and not phrase.is_one_word and phrase.is_in(keys))
        ]

    def _suspects(self, block: Block) -> Iterator[tuple[int, str, str]]:
        """Yield each candidate document, with text to search and the JSON keys of that text."""
        documents, form = block.documents, block.header.get("format")
        if block.spelled:
            yield from ((n, text, "") for n, text in self._passing(block.spelled.texts()))
        elif not block.header.get("ids"):
            yield from self._in_text(block)
        with block.taking_apart():
            yield from self._in_json(documents.metadata, may_have_bytes=form in COLUMNAR_FORMATS)
            if form == "json":  # the JSON around a record is written out with it
                notes = [_around(parsed(shape).get("note", {})) for shape in block.records.shapes]
                yield from self._in_json([notes[record] for record in documents.owners.tolist()])
        if form == "text":  # a file's name is all the metadata that it has
            names = {name: PurePosixPath(name).stem for name in block.files}
            held = {name for name, stem in names.items() if self._held_in(stem, "")}
            yield from (
                (n, names[name], "") for n, name in enumerate(documents.sources) if name in held
            )

    def _in_text(self, block: Block) -> Iterator[tuple[int, str, str]]:
        """Yield candidates by their text. A record is searched whole, and is removed whole."""
        if block.is_loose:
            if block.header.get("documents") == "space" and self._has_several_words:
                raise UsageError(
                    f"With {option('spaces', 'break')} each word of a text is a document, so none"
                    " can hold a phrase; clean the files without it."
                )
            yield from ((n, text, "") for n, text in self._passing(block.given.texts()))
            return
        whole = Given(block.given.data, block.records.starts, block.records.ends)
        bounds = [*block.first_documents().tolist(), len(block)]
        for record, text in self._passing(whole.texts()):
            yield from ((n, text, "") for n in range(bounds[record], bounds[record + 1]))

    def _in_json(
        self, labels: Sequence[bytes], *, may_have_bytes: bool = False
    ) -> Iterator[tuple[int, str, str]]:
        def parts(label: bytes) -> tuple[str, str]:
            keys: list[str] = []
            values = list(_values_in(json.loads(label or b"{}"), keys))
            values += list(_from_base64(values)) if may_have_bytes else ()
            return APART.join(values), APART.join(keys)

        plain = (
            APART.join(parts(label)).encode(errors="replace")
            if may_have_bytes or b"\\" in label
            else label
            for label in labels
        )
        yield from ((number, *parts(labels[number])) for number, _ in self._passing(plain))

    def _passing(self, texts: Iterable[bytes]) -> Iterator[tuple[int, str]]:
        """Yield the index and the decoded text of each text that passes the prefilter."""
        decoded = [text.decode(errors="replace") for text in texts]
        spans = Given.of([_in_both_forms(text).encode(errors="replace") for text in decoded])
        return ((n, decoded[n]) for n in np.flatnonzero(self._test.passing(spans)).tolist())


def _in_both_forms(text: str) -> str:
    """Return the text both as it is and unescaped, since `C:\\nina` only looks like an escape."""
    plain = unescaped(text)
    return text if plain == text else text + APART + plain


def _from_base64(values: Iterable[str]) -> Iterator[str]:
    for value in values:
        with suppress(ValueError):
            yield b64decode(value, validate=True).decode()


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


def _around(note: dict[str, Any]) -> bytes:
    members = [each for level in note.get("outer", ()) for each in level if isinstance(each, list)]
    if "value" in note:
        members.append([str(note.get("at", [""])[-1]), note["value"]])
    return json.dumps([dict([each]) for each in members]).encode() if members else b""
