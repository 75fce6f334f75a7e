"""How text becomes tokens. An index records its rules, and its queries follow them."""

import unicodedata
from typing import NamedTuple

UNITS = ("char", "word", "whitespace", "byte", "id")  # a tokenizer makes one more
DOCUMENTS = ("file", "paragraph", "line")
FORMATS = ("text", "jsonl", "csv", "tsv", "plain-tsv", "parquet")
ERRORS = ("strict", "replace")
BYTE_ORDER_MARK = "\ufeff"
NO_BREAK_SPACES = "\u00a0\u2007\u202f"


class Rules(NamedTuple):
    unit: str = "char"
    documents: str = "file"
    lowercase: bool = False
    verbatim: bool = False

    def apply(self, text: str) -> str:
        """Tidy and lower the text, as far as the rules ask. Blanks at its very end stay."""
        if self.lowercase:
            text = text.lower()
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
