"""The settings and the sections that this release writes and understands."""

from typing import NamedTuple, Self

# In the file, the LCP array is named "shared", and the sampled PLCP "floors".
PART_SECTIONS = ("stretch", "suffixes", "shared", "floors", "signed", "large", "first_rows", "keys")
SUCCESSORS, LINE_GAPS = (  # each is a sequence of gaps
    (name, f"{name}_groups", f"{name}_codes") for name in ("successors", "line_gaps")
)
COMPACT_SECTIONS = ("shape", *SUCCESSORS, "sampled_positions", "sampled_ranks", *LINE_GAPS)
PAGE_SUMS = "page_sums"
OPTIONAL_SECTIONS = ("originals", "originals_frames")  # a reader can answer without them
SECTIONS = frozenset(
    {
        "tokens",
        *("values", "spellings", "spelling_bounds", "classes", "grapheme_classes", "tokenizer"),
        *("document_starts", "document_lines", "line_breaks"),
        *("sources", "sources_frames", "metadata", "metadata_frames"),
        *OPTIONAL_SECTIONS,
        *PART_SECTIONS,
        *COMPACT_SECTIONS,
        PAGE_SUMS,
    }
)
USUAL_ORDER = 5
UNSTATED_IN_VERSION_1 = {"punctuation": "keep", "edition": "1"}


class Settings(NamedTuple):
    unit: str
    documents: str
    lowercase: bool
    verbatim: bool
    spaces: str
    glyphs: tuple[str, ...]
    punctuation: str
    edition: int  # of the text rules
    order: int
    symbols: int  # the greatest symbol
    vocabulary: int  # how many symbols occur
    longest_document: int

    def to_text(self) -> dict[str, str]:
        fields = self._asdict() | {"glyphs": " ".join(self.glyphs)}
        return {name: v if isinstance(v, str) else str(int(v)) for name, v in fields.items()}

    @classmethod
    def from_text(cls, text: dict[str, str]) -> Self:
        unit, documents, lowercase, verbatim, spaces, glyphs, punctuation, *figures = map(
            (UNSTATED_IN_VERSION_1 | text).__getitem__, cls._fields
        )
        sizes, flags = list(map(int, figures)), (bool(int(lowercase)), bool(int(verbatim)))
        if not all(0 < size < 2**62 for size in sizes):
            raise ValueError("a setting is out of range")
        return cls(unit, documents, *flags, spaces, tuple(glyphs.split()), punctuation, *sizes)
