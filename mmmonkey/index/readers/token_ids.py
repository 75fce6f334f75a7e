"""A corpus's token ids, and checks that another tool's vocabulary can hold them."""

import numpy as np

from ...errors import UsageError
from ...support.argument_checks import whole_number
from ...text._integer_symbols import Numbering
from ...text.units import Codec
from .corpus_reader import CorpusReader

LARGEST_VOCABULARY = 1 << 32
SPARE_IDS = 1024


def numbering_of(reader: CorpusReader) -> Numbering:
    if (numbering := reader.codec.id_numbering) is None:
        raise UsageError(
            f"The {reader.rules.unit} tokens of {reader.name} have no ids;"
            " build it with a tokenizer, or from ids."
        )
    return numbering


def codec_with_ids(reader: CorpusReader) -> Codec:
    if not reader.rules.traits.is_numeric:
        raise UsageError("Only bytes, ids and a tokenizer's tokens have ids.")
    return reader.codec


def vocabulary_size(reader: CorpusReader, size: int | None, end: int = -1) -> int:
    """Check that `size` holds the corpus's ids and `end`, or return the least size that does."""
    numbering_of(reader)
    greatest = max(
        int(member.codec.sort_keys(np.array([member.settings.symbols]))[0])
        for member in reader.members
    )
    wanted = max(greatest, end) + 1 if size is None else size
    size = whole_number("vocabulary size", wanted, 1, LARGEST_VOCABULARY)
    if size <= greatest:
        raise UsageError(
            f"A vocabulary of {size:,} is too small for {reader.name}, which has the id"
            f" {greatest}; was it built with another tokenizer?"
        )
    if size <= end:
        raise UsageError(f"A vocabulary of {size:,} has no id {end} for the end.")
    return size


def check_vocabulary(reader: CorpusReader, size: int) -> None:
    """Check that a neural model's vocabulary is the tokenizer's, up to padding and specials."""
    vocabulary_size(reader, size)
    if (subwords := reader.codec.subwords) is None:
        return
    own = subwords.greatest_id + 1
    if abs(size - own) > max(own // 20, SPARE_IDS):
        raise UsageError(
            f"The model has {size:,} tokens, and the tokenizer of {reader.name} has {own:,};"
            " was it built with another tokenizer?"
        )
