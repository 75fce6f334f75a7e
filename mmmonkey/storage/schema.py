"""The settings and the sections that this release writes and understands."""

from typing import NamedTuple, Self

from ..support.failures import Stored

# In the file, the LCP array is named "shared", and the sampled PLCP "floors".
PART_SECTIONS = ("stretch", "suffixes", "shared", "floors", "signed", "large", "first_rows", "keys")
# Each of these two is the three sections of one gap-encoded sequence.
SUCCESSORS = ("successors", "successors_groups", "successors_codes")
LINE_GAPS = ("line_gaps", "line_gaps_groups", "line_gaps_codes")
COMPACT_SECTIONS = ("shape", *SUCCESSORS, "sampled_positions", "sampled_ranks", *LINE_GAPS)
PAGE_SUMS = "page_sums"
# A reader can answer without these.
OPTIONAL_SECTIONS = ("originals", "originals_frames", "outline", "outline_frames")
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
        text = Stored(UNSTATED_IN_VERSION_1 | text)

        def figure(name: str) -> int:
            if not 0 < (number := int(text[name])) < 2**62:
                raise ValueError("a setting is out of range")
            return number

        return cls(
            unit=text["unit"],
            documents=text["documents"],
            lowercase=bool(int(text["lowercase"])),
            verbatim=bool(int(text["verbatim"])),
            spaces=text["spaces"],
            glyphs=tuple(text["glyphs"].split()),
            punctuation=text["punctuation"],
            edition=figure("edition"),
            order=figure("order"),
            symbols=figure("symbols"),
            vocabulary=figure("vocabulary"),
            longest_document=figure("longest_document"),
        )
