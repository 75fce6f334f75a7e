"""The text of each of a tokenizer's ids, read from its JSON description."""

import json
import re
import sys
from functools import cached_property
from typing import Any

import numpy as np

from ...support.arrays import Array
from .._token_texts import TokenTexts, remembered
from .._words import Vocabulary
from ..characters import are_stray_bytes, code_points, utf8_sizes
from .character_classes import UNSPACED
from .spellings import Spellings
from .tokenizer import Tokenizer
from .tokenizer_steps import only_cuts, steps_of

# A byte-level vocabulary writes unprintable bytes as the characters from U+0100 on.
UNPRINTED = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
BYTE_LEVEL = {0x100 + place: byte for place, byte in enumerate(UNPRINTED)}
PRINTED = range(0x20, 0x7F)  # printable ASCII
# Steps that split at white space; and all the steps that treat each ASCII character separately.
AT_SPACES = {"WhitespaceSplit", "BertPreTokenizer"}
BY_CHARACTERS = AT_SPACES | {
    "Metaspace",
    "Precompiled",
    "BertNormalizer",
    "Lowercase",
    "NFC",
    "NFKC",
}
SINGLE_BYTE = re.compile("<0x([0-9A-F]{2})>")


class SubwordTable:
    """A tokenizer's vocabulary as bytes, in which a leading space marks the start of a word."""

    def __init__(self, description: str) -> None:
        whole = json.loads(description)
        model, listed = whole["model"], whole["model"]["vocab"]
        if isinstance(listed, dict):
            self._entries = dict(zip(listed.values(), listed, strict=True))
        else:
            self._entries = {token: entry for token, (entry, _) in enumerate(listed)}
        added = whole.get("added_tokens", [])
        self._added = _added_tokens(added, self._entries, description)
        self._entries |= self._added
        self.greatest_id: int = max(self._entries, default=0)
        self.unknown: int | None = model.get("unk_id")
        if isinstance(listed, dict):
            self.unknown = listed.get(model.get("unk_token"))

        steps = steps_of(whole)
        kinds = {step["type"] for step in steps}
        self._byte_level = bool("ByteLevel" in kinds or model.get("byte_level"))
        self._byte_fallback = model.get("byte_fallback")
        self._inner = model.get("continuing_subword_prefix") or ""  # as BERT's ##
        self.marks_insides = bool(self._inner)
        self._last = model.get("end_of_word_suffix") or ""  # as CLIP's </w>
        marks = (step.get("replacement") or step.get("content") for step in steps)
        self._space = "▁" if "▁" in marks else ""
        # If tokens do not record spaces, "a b" and "ab" would have the same spelling.
        self.is_searchable = bool(self._byte_level or self._inner or self._last or self._space)
        plain = [token for token in added if not token["special"]]
        self._only_cuts = self._byte_level and all(map(only_cuts, steps)) and not self._last
        # An added token may swallow the spaces beside it, or match only once it is normalized.
        strips = [token for token in plain if token.get("lstrip") or token.get("rstrip")]
        has_forms = whole.get("normalizer") and any(token.get("normalized") for token in plain)
        self.is_literal = self._only_cuts and not strips
        by_characters = kinds <= BY_CHARACTERS and kinds & AT_SPACES and not self._last
        self._goes_by_characters = by_characters and not has_forms
        self._without_model = whole | {"model": None, "added_tokens": [], "post_processor": None}
        reader = (token["content"] for token in (strips if self._only_cuts else plain))
        self._any_added = re.compile("|".join(map(re.escape, reader)) or "(?!)")

    def of_text(self, text: str) -> bytes | None:
        """Return the bytes that a text's tokens would spell, or None if that needs tokenizing."""
        if self.is_literal or (self._only_cuts and not self._any_added.search(text)):
            return text.encode()
        is_plain = text.isascii() and text.isprintable() and not self._any_added.search(text)
        if not (self._goes_by_characters and is_plain):
            return None
        words = " ".join(text.translate(self._ascii).split())
        return self.without_lead(f" {words}".encode()) if words else b""

    def of_ids(self, ids: Array) -> Spellings:
        """Return the spellings of the ids, which are numbered as symbols from 1."""
        text, bounds = self._table
        lengths = self.lengths[ids]
        own = np.append(0, lengths.cumsum(dtype=np.int64))
        places = np.repeat(bounds[ids] - own[:-1], lengths) + np.arange(own[-1])
        words = Vocabulary(np.frombuffer(text, np.uint8)[places], own.view(np.uint64))
        unknown_words = self.marks_insides or not self.is_searchable
        return Spellings(words, True, not self._byte_level, unknown_words)

    def without_lead(self, spelled: bytes) -> bytes:
        return spelled[self.lead(spelled) :]

    @cached_property
    def _ascii(self) -> dict[int, str]:
        """What each printable ASCII character is normalized to, when it is between two letters.

        This runs the tokenizer's own steps with a tiny stand-in model, which loads at once.
        """
        letters = [*map(chr, PRINTED), "▁"]
        entries = ["\ufffd", *letters, *(f"\t{letter}" for letter in letters)]
        model = {
            "type": "WordPiece",
            "vocab": {entry: token for token, entry in enumerate(entries)},
            "unk_token": entries[0],
            "continuing_subword_prefix": "\t",
            "max_input_chars_per_word": 100,
        }
        cutter = Tokenizer(json.dumps(self._without_model | {"model": model}))

        def between_letters(point: int) -> str:
            [ids] = cutter.encode([f"x{chr(point)}x"])
            words = " ".join(entries[token] for token in ids).replace(" \t", "").split(" ")
            return b"".join(map(self._of_entry, words)).decode()[2:-1]

        return {point: between_letters(point) for point in PRINTED}

    def entry(self, token: int) -> str:
        """Return a token as the vocabulary lists it."""
        return str(self._entries.get(token, f"<id {token}>"))

    def shown(self, tokens: list[int]) -> str:
        """Return text to display, which unlike decoded text is distinct for different tokens."""
        if self._byte_level and not self._last:
            return b"".join(map(self._bytes, tokens)).decode(errors="backslashreplace")
        if self._space:
            return "".join(map(self.entry, tokens)).replace(self._space, " ")
        return " ".join(map(self.entry, tokens))

    def bytes_of_each(self, tokens: list[int]) -> list[bytes] | None:
        """Return each token's bytes if tokens can split a character, or else None."""
        if (self._byte_level and not self._last) or self._byte_fallback:
            return list(map(self._bytes, tokens))
        return None

    def each_shown(self, tokens: Array) -> list[str]:
        return remembered(self._shown, tokens, lambda token: self.shown([token]))

    @cached_property
    def _shown(self) -> list[str | None]:
        return [None] * (self.greatest_id + 1)

    def lead(self, spelled: bytes) -> int:
        """Return 1 if a spelling's leading space only marks the start of the text, or else 0.

        Such a space need not be matched in the corpus.
        """
        if not spelled.startswith(b" "):
            return 0
        # With a prefix such as ##, the space stays, and stops a word from matching inside another.
        if self._inner and spelled[1:2].isascii():
            return 0 if spelled[1:2].isalnum() else 1
        return 0 if self._inner and _in_words(spelled[1:5].decode(errors="replace")[:1]) else 1

    @cached_property
    def texts(self) -> TokenTexts:
        text, bounds = self._table
        edges = _edges(text)
        edges[bounds] = True
        return TokenTexts(text, bounds, edges.view(np.uint8))

    @cached_property
    def lengths(self) -> Array:
        """The length of each id's text, in bytes."""
        return np.diff(self._table[1]).astype(np.int32)

    @cached_property
    def ink(self) -> Array:
        """The length of each id's text without its spaces. The unknown token counts as 1."""
        text, bounds = self._table
        spaces = np.flatnonzero(np.frombuffer(text, np.uint8) == ord(" "))
        ink = self.lengths - np.diff(spaces.searchsorted(bounds))
        if self.unknown is not None:
            ink[self.unknown] = 1
        return np.asarray(ink)

    @cached_property
    def _table(self) -> tuple[bytes, Array]:
        texts = list(map(self._bytes, range(self.greatest_id + 1)))
        if self.unknown is not None:
            texts[self.unknown] = b""
        return b"".join(texts), np.cumsum([0, *map(len, texts)])

    def _bytes(self, token: int) -> bytes:
        entry: str = self._entries.get(token, "")
        if self._byte_fallback and (byte := SINGLE_BYTE.fullmatch(entry)):
            return bytes.fromhex(byte[1])
        if self._byte_level and token in self._added:
            return entry.encode()
        return self._of_entry(entry)

    def _of_entry(self, entry: str) -> bytes:
        ending = b""
        if self._last and entry.endswith(self._last):
            entry, ending = entry.removesuffix(self._last), b" "
        if self._byte_level:
            return entry.translate(BYTE_LEVEL).encode("latin-1", "replace") + ending
        if self._inner:
            is_inner = entry.startswith(self._inner) and entry != self._inner
            entry = entry.removeprefix(self._inner) if is_inner else " " + entry
        return (entry.replace(self._space, " ") if self._space else entry).encode() + ending


def _added_tokens(added: list[Any], entries: dict[int, str], description: str) -> dict[int, str]:
    """Return the added tokens by their ids once loaded, which may differ from their saved ids."""
    new = [token["id"] for token in added if entries.get(token["id"]) != token["content"]]
    if new == list(range(len(entries), len(entries) + len(new))):
        return {token["id"]: token["content"] for token in added}
    tokenizer = Tokenizer(description)
    ids = ((tokenizer.id_of(token["content"]), token["content"]) for token in added)
    return {number: content for number, content in ids if number is not None}


def _in_words(characters: str) -> list[str]:
    """Return the characters that join into words: letters, marks and digits of spaced scripts."""
    import regex

    return regex.findall(rf"[\p{{L}}\p{{M}}\p{{N}}](?<!{UNSPACED})", characters)


def _edges(text: bytes) -> Array:
    """Mark each offset, including the end, at which a hit may start: those not inside a word."""
    points = code_points(text.decode(errors="surrogateescape"))
    used = "".join(map(chr, np.flatnonzero(np.bincount(points)).tolist()))
    in_words = np.zeros(sys.maxunicode + 1, bool)
    in_words[code_points("".join(_in_words(used)))] = True
    inside = np.repeat(in_words[points], utf8_sizes(points, are_stray_bytes(points)))
    return np.concatenate([[True], ~(inside[:-1] & inside[1:]), [True]])
