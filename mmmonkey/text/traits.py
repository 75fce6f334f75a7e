"""The properties of each unit. Other modules test these, and never a unit's name."""

from typing import NamedTuple


class Traits(NamedTuple):
    takes_text: bool = True  # as input and as queries
    takes_ids: bool = False  # as input; the ids are then stored unchanged
    is_raw: bool = False  # it takes a file's bytes without decoding them
    is_small: bool = False  # a token is about one letter, so default lengths are greater
    is_scanned: bool = False  # its tokens are always strings, which a `Scanner` finds
    is_subword: bool = False  # it uses a tokenizer, which may split the same text in several ways
    is_prose: bool = False  # it separates words from punctuation

    @property
    def is_numeric(self) -> bool:
        """Whether tokens are identified by their numbers, which tidying would change."""
        return self.takes_ids or self.is_raw

    @property
    def has_case(self) -> bool:
        return self.takes_text and not self.is_raw

    @property
    def is_letter(self) -> bool:
        """Whether the unit accepts glyphs and a rule for spaces."""
        return self.is_small and not self.is_raw


TRAITS = {
    "char": Traits(is_small=True),
    "grapheme": Traits(is_small=True, is_scanned=True),
    "word": Traits(is_scanned=True, is_prose=True),
    "whitespace": Traits(is_scanned=True),
    "byte": Traits(is_small=True, is_raw=True),
    "id": Traits(takes_text=False, takes_ids=True),
    "tokenizer": Traits(takes_ids=True, is_subword=True),
}
UNITS = tuple(name for name, traits in TRAITS.items() if not traits.is_subword)  # chosen by name
