"""A corpus's ids, as another tool's vocabulary must hold them."""

import numpy as np

from ..errors import UsageError
from ..support.checks import whole_number
from ..text._numbering import Numbering
from .contents import Contents

LARGEST_VOCABULARY = 1 << 32
SPARE_IDS = 1024


def numbering_of(contents: Contents) -> Numbering:
    if (numbering := contents.codec.id_numbering) is None:
        raise UsageError(
            f"The {contents.rules.unit} tokens of {contents.name} have no ids;"
            " build it with a tokenizer, or from ids."
        )
    return numbering


def vocabulary_size(contents: Contents, size: int | None, end: int = -1) -> int:
    """One that holds every id of the corpus, and `end`: the least, unless one is given."""
    numbering_of(contents)
    greatest = max(
        int(member.codec.sort_keys(np.array([member.settings.symbols]))[0])
        for member in contents.members
    )
    wanted = max(greatest, end) + 1 if size is None else size
    size = whole_number("vocabulary size", wanted, 1, LARGEST_VOCABULARY)
    if size <= greatest:
        raise UsageError(
            f"A vocabulary of {size:,} is too small for {contents.name}, which has the id"
            f" {greatest}; was it built with another tokenizer?"
        )
    if size <= end:
        raise UsageError(f"A vocabulary of {size:,} has no id {end} for the end.")
    return size


def check_vocabulary(contents: Contents, size: int) -> None:
    """A neural model's is its tokenizer's, give or take some padding and special tokens."""
    vocabulary_size(contents, size)
    own = contents.codec.tokenizer_size()
    if own is not None and abs(size - own) > max(own // 20, SPARE_IDS):
        raise UsageError(
            f"The model has {size:,} tokens, and the tokenizer of {contents.name} has {own:,};"
            " was it built with another tokenizer?"
        )
