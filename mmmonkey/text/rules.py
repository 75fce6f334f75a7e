"""The rules by which text is normalized ("tidied") and tokenized.

An index records its rules, and applies them to its queries too.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple, TypeVar, cast
from unicodedata import normalize

from ..errors import NewerIndexError
from .normal_forms import normalized
from .traits import TRAITS, Traits

Item = TypeVar("Item")
Text = TypeVar("Text")

SPACES = ("keep", "collapse", "drop", "break")
PUNCTUATION = ("keep", "drop")
DOCUMENTS = ("file", "paragraph", "line")
ERRORS = ("strict", "replace")
BYTE_ORDER_MARK = "\ufeff"
WHITE = r"[\s\x1c-\x1f]"

EDITION = 3  # the version of these rules; an index keeps the one that it was built with
NO_BREAK_SPACES = "\u00a0\u2007\u202f"
# The soft hyphen, zero-width spaces and direction marks. Joiners and overrides show, so they stay.
INVISIBLE = (
    "\u00ad\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u2060\u2061\u2062\u2063\u2064"
    "\u2066\u2067\u2068\u2069\u206a\u206b\u206c\u206d\u206e\u206f\ufeff\U000e0001"
    "\U0001d173\U0001d174\U0001d175\U0001d176\U0001d177\U0001d178\U0001d179\U0001d17a"
)
CURLY_APOSTROPHES, CURLY_QUOTES = "‘’‚‛", "“”„‟"
LIKE_APOSTROPHES = "`´ʼ′＇"
# Ligatures and Arabic presentation forms, which text from a PDF has in place of plain letters.
LIGATURES = "Ĳĳ\ufb00-\ufb17\ufb50-\ufc5d\ufc64-\ufdc7\ufe80-\ufefc"  # ranges
SHORT = 200  # characters; in longer text, one search per character is faster than a regex


class Rules(NamedTuple):
    unit: str = "char"
    documents: str = "file"
    lowercase: bool = False
    verbatim: bool = False
    spaces: str = "keep"
    glyphs: tuple[str, ...] = ()
    punctuation: str = "keep"
    edition: int = EDITION

    @classmethod
    def of(cls, settings: object, path: str) -> "Rules":
        """Extract the rules from an index's settings. Refuse any that are too new."""
        rules = cls(**{name: getattr(settings, name) for name in cls._fields})
        if rules.unit not in TRAITS:
            raise NewerIndexError(
                f"{path} is newer than this mmmonkey, which does not know its unit"
                f" {rules.unit!r}; upgrade mmmonkey."
            )
        if rules.edition > EDITION:
            raise NewerIndexError(
                f"{path} has newer text rules than this mmmonkey knows; upgrade mmmonkey."
            )
        return rules

    def check_stored(self) -> None:
        if not self.traits.is_letter and (self.glyphs or self.spaces != "keep"):
            raise ValueError("it has rules for letters, and no letters")

    @property
    def traits(self) -> Traits:
        return TRAITS[self.unit]

    @property
    def is_spelled(self) -> bool:
        """Whether tokens are strings that a scanner finds, rather than single integers."""
        return self.traits.is_scanned or bool(self.glyphs) or self.spaces in ("collapse", "drop")

    @property
    def gap(self) -> str:
        """The separator for joining string tokens into text that will be tokenized again."""
        return "" if self.traits.is_small and self.spaces != "drop" else " "

    @property
    def cuts_unspaced_scripts(self) -> bool:
        """Whether scripts without spaces, such as Chinese, get one token for each grapheme."""
        return self.traits.is_prose and self.edition > 1

    @property
    def has_linking_letters(self) -> bool:
        """Whether a letter, and not only a mark, can join two consonants into one grapheme."""
        return self.edition > 1

    @property
    def keeps_original_text(self) -> bool:
        """Whether an index with these rules stores the original text, if its input had any."""
        return self.edition > 1

    @property
    def allows_nan_in_metadata(self) -> bool:
        return self.edition < 2

    @property
    def cuts_at_apostrophes(self) -> bool:
        """Whether `l'eau` and `John's` are two words each, and other signs are whole graphemes."""
        return self.traits.is_prose and self.edition > 2

    @property
    def spells_ligatures_out(self) -> bool:
        return self.edition > 2 and not self.verbatim

    @property
    def lowers_every_form(self) -> bool:
        """Whether a letter's two lower-case forms, such as σ and ς, are folded into one."""
        return self.edition > 1 and self.lowercase and not self.traits.is_subword

    @property
    def cuts_at(self) -> str:
        return "space" if self.spaces == "break" else self.documents

    def has_edition_of(self, other: "Rules") -> bool:
        return self.edition == other.edition

    def in_edition_of(self, other: "Rules") -> "Rules":
        return self._replace(edition=other.edition)

    def for_new_text(self) -> "Rules":
        """Return the closest rules for reading new text, which never uses the first edition."""
        return self._replace(edition=max(self.edition, 2))

    def differences(self, other: "Rules") -> list[str]:
        """Name the options in which the rules differ. The edition is not an option."""
        pairs = zip(self._fields, self, other.in_edition_of(self), strict=True)
        return [name for name, own, theirs in pairs if own != theirs]

    def describe(self) -> str:
        """Summarize the rules for a caption. They affect entropy more than the formula does."""
        words = [f"unit {self.unit}"]
        if self.glyphs:
            words.append(f"{len(self.glyphs):,} glyphs")
        if self.traits.has_case:
            words.append("verbatim" if self.verbatim else "tidied to NFC")
            words.append("lower case" if self.lowercase else "case kept")
        if self.traits.is_letter:
            words.append(f"spaces {self.spaces}")
        if self.punctuation == "drop":
            words.append("punctuation dropped")
        documents = "files or records" if self.documents == "file" else f"{self.documents}s"
        return ", ".join([*words, f"documents are {documents}"])

    def apply(self, text: str) -> str:
        """Normalize and lowercase a text as the rules require, keeping blanks at its very end."""
        if self.lowercase:
            text = text.lower()
        if not text.isascii() or ("`" in text and self.punctuation == "drop"):
            text = self._standard_characters(text)
        elif len(text) < SHORT and text.isprintable():
            return text
        if self.spaces == "break":  # text is later split on bytes, so each space must be one byte
            text = re.sub(r"[^\S\r\n ]", " ", text)
        if self.verbatim:
            return text
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if "\n" in text:
            *lines, last = text.split("\n")
            text = "\n".join([*map(str.rstrip, lines), last])
        return text

    def tidies_as_usual(self, text: bytes) -> bool:
        """Return whether these rules tidy some UTF-8 exactly as the default rules would."""
        may_be_curly = self.traits.is_prose and b"\xe2" in text
        return self == Rules(self.unit, self.documents) and not may_be_curly

    def apply_each(self, texts: list[str]) -> list[str]:
        """Apply the rules to each text.

        Printable ASCII seldom changes, so all the texts are first tested together.
        """
        whole = "".join(texts)
        if whole.isascii() and whole.isprintable() and self.apply(whole) == whole:
            return texts
        return list(map(self.apply, texts))

    def as_document(self, query: Text) -> Text:
        """Strip a text's trailing blanks, which a document loses and a query keeps."""
        if self.verbatim or not isinstance(query, str):
            return query
        end = len(text := query.rstrip())
        while self.edition > 1 and end and (text[end - 1] in INVISIBLE or text[end - 1].isspace()):
            end -= 1
        return cast(Text, text[:end])

    def as_documents(self, queries: list[Any]) -> list[Any]:
        """Apply `as_document` to each, with a fast path for ASCII, which has nothing invisible."""
        if not self.verbatim and set(map(type, queries)) == {str} and "".join(queries).isascii():
            return list(map(str.rstrip, queries))
        return list(map(self.as_document, queries))

    def _standard_characters(self, text: str) -> str:
        changes, any_of_them = _changes(self._replace(glyphs=()) if self.glyphs else self)
        if len(text) > SHORT or any_of_them.search(text):
            for old, new in changes.items():
                text = text.replace(old, new)
            if not text.isascii() and self.spells_ligatures_out:
                text = re.sub(f"[{LIGATURES}]", lambda found: normalize("NFKC", found[0]), text)
            if "\u0307" in text and self.edition > 2 and self.lowers_every_form:
                text = text.replace("i\u0307", "i")  # the result of lowercasing İ
        return text if self.verbatim else normalized("NFC", text)


def oldest(each: Iterable[Rules]) -> Rules:
    return min(each, key=lambda rules: rules.edition)


def newest(items: Iterable[Item], rules_of: Callable[[Item], Rules]) -> Item:
    """Return the first of the items whose rules are of the latest edition."""
    return max(items, key=lambda item: rules_of(item).edition)


@cache
def _changes(rules: Rules) -> tuple[dict[str, str], re.Pattern[str]]:
    """Return the replacements for variant characters, and a pattern that finds any of them."""
    changes = {} if rules.verbatim else dict.fromkeys(NO_BREAK_SPACES, " ")
    if rules.edition > 1 and not rules.verbatim:
        changes |= dict.fromkeys(INVISIBLE, "")
        if rules.traits.is_prose:
            changes |= dict.fromkeys(CURLY_APOSTROPHES, "'") | dict.fromkeys(CURLY_QUOTES, '"')
        if rules.punctuation == "drop":
            changes |= dict.fromkeys(LIKE_APOSTROPHES, "'")
    if rules.lowers_every_form:
        changes["ς"] = "σ"  # or a query that ends in Σ would differ from the same letters in a word
        changes |= {"ſ": "s", "ẛ": "ṡ"} if rules.edition > 2 else {}
    return changes, re.compile(f"[{''.join(changes)}{LIGATURES}\u0307]")
