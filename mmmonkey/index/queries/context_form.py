"""Choosing one token sequence for a context that the corpus may tokenize in several ways."""

from array import array
from collections import Counter

import numpy as np

from ...support.arrays import Symbols
from ...text.units import TextOrIds
from ..readers.corpus_reader import CorpusReader
from ..readers.query_forms import count_of, forms_of


def context_of(reader: CorpusReader, context: TextOrIds, start: bool = False) -> Symbols:
    """Return the symbols of the context's most frequent form, for callers that need just one.

    At the `start` of a document, a text has only one form.
    """
    codec, counts = reader.codec, Counter[bytes]()
    if (codec.rules.traits.is_subword and not start) or codec.with_several_forms([context]):
        for member, table in zip(reader.members, reader.tables, strict=True):
            for form in filter(None, forms_of(member, context, closed=True)):
                symbols = np.asarray(form) if table is None else table[form]
                counts[symbols.tobytes()] += count_of(member, form)
    if not counts.total():
        return codec.encode(context)
    return array("I", max(sorted(counts), key=counts.__getitem__))
