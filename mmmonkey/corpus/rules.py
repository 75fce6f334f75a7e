"""How text becomes tokens. An index records its rules, and its queries follow them."""

import re
import unicodedata
from typing import NamedTuple

UNITS = ("char", "grapheme", "word", "whitespace", "byte", "id")  # a tokenizer makes one more
SPACES = ("keep", "collapse", "drop", "break")
DOCUMENTS = ("file", "paragraph", "line")
FORMATS = ("text", "jsonl", "csv", "tsv", "plain-tsv", "parquet", "ivtff")
ERRORS = ("strict", "replace")
BYTE_ORDER_MARK = "\ufeff"
NO_BREAK_SPACES = "\u00a0\u2007\u202f"
WHITE = r"[\s\x1c-\x1f]"


class Rules(NamedTuple):
    unit: str = "char"
    documents: str = "file"
    lowercase: bool = False
    verbatim: bool = False
    spaces: str = "keep"
    glyphs: tuple[str, ...] = ()

    @property
    def in_letters(self) -> bool:
        return self.unit in ("char", "grapheme", "byte")

    @property
    def is_spelled(self) -> bool:
        """Whether tokens are strings that a scanner finds, and not single numbers."""
        scanned = self.glyphs or self.spaces in ("collapse", "drop")
        return bool(scanned) or self.unit in ("grapheme", "word", "whitespace")

    @property
    def cuts_at(self) -> str:
        return "space" if self.spaces == "break" else self.documents

    def describe(self) -> str:
        """For a table or a figure: these rules move entropy more than the formula does."""
        words = [f"unit {self.unit}"] + [f"{len(self.glyphs):,} glyphs"] * bool(self.glyphs)
        if self.unit not in ("byte", "id"):
            words.append("verbatim" if self.verbatim else "tidied to NFC")
            words.append("lower case" if self.lowercase else "case kept")
        words += [f"spaces {self.spaces}"] * (self.unit in ("char", "grapheme"))
        documents = "files or records" if self.documents == "file" else f"{self.documents}s"
        return ", ".join([*words, f"documents are {documents}"])

    def apply(self, text: str) -> str:
        """Tidy and lower the text, as far as the rules ask. Blanks at its very end stay."""
        if self.lowercase:
            text = text.lower()
        if self.spaces == "break":  # text is cut at spaces as bytes, so each must be a single one
            text = re.sub(r"[^\S\r\n ]", " ", text)
        if self.verbatim:
            return text
        if not text.isascii():
            text = unicodedata.normalize("NFC", text)
            for space in NO_BREAK_SPACES:
                text = text.replace(space, " ")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if "\n" in text:
            *lines, last = text.split("\n")
            text = "\n".join([*map(str.rstrip, lines), last])
        return text
