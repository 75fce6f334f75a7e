"""The settings and the sections that this release writes and understands."""

from typing import NamedTuple, Self

PART_SECTIONS = ("stretch", "first_rows", "suffixes", "shared", "floors", "signed", "large", "keys")
SECTIONS = frozenset(
    {
        "tokens",
        *("values", "spellings", "spelling_bounds", "classes", "tokenizer"),
        *("document_starts", "document_lines", "line_breaks"),
        *("sources", "sources_frames", "metadata", "metadata_frames"),
        *PART_SECTIONS,
    }
)


class Settings(NamedTuple):
    unit: str
    documents: str
    lowercase: bool
    verbatim: bool
    order: int
    symbols: int  # the greatest symbol
    vocabulary: int  # how many symbols occur
    longest_document: int

    def to_text(self) -> dict[str, str]:
        return {
            name: value if isinstance(value, str) else str(int(value))
            for name, value in self._asdict().items()
        }

    @classmethod
    def from_text(cls, text: dict[str, str]) -> Self:
        lowercase, verbatim, *sizes = (int(text[name]) for name in cls._fields[2:])
        if not all(0 < size < 2**62 for size in sizes):
            raise ValueError("a setting is out of range")
        return cls(text["unit"], text["documents"], bool(lowercase), bool(verbatim), *sizes)
