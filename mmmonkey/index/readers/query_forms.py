"""Turning a user's query into token sequences. Every verb's queries pass through here.

A query's *forms* are the sequences of a file's tokens that match it. Most queries have one. A
tokenizer splits a text differently after a space, inside quotation marks or among other ideographs,
so there a text has a form for each way that the file tokenizes it. In an index of words, `l'` has
two forms.
"""

from array import array
from collections.abc import Sequence

import numpy as np

from ...support.arrays import Array, Symbols, concatenated
from ...text.units import Codec, TextOrIds, bounds_of
from ._counter import count_many, matching_rows
from ._text_search import TextSearch
from .file_reader import FileReader


def forms_of(member: FileReader, query: TextOrIds, *, closed: bool = False) -> list[Symbols]:
    """Return a query's forms. With `closed`, none runs past its end, as a context requires."""
    [spelling] = member.codec.texts_to_find([query]) if isinstance(query, str) else [None]
    if spelling is None:
        return member.codec.forms(query)
    return forms_of_spelling(member, spelling, closed)


def encode_queries(codec: Codec, queries: Sequence[TextOrIds] | Array) -> tuple[Symbols, Array]:
    """Return the usual forms of the queries, concatenated, and the bounds between them."""
    symbols, bounds = codec.encode_many(queries)
    if any(len(queries[number]) for number in np.flatnonzero(np.diff(bounds) == 0).tolist()):
        return concatenated(list(map(codec.encode_query, queries)))
    return symbols, bounds


def count_of(member: FileReader, form: Symbols) -> int:
    return sum(high - low for low, high in matching_rows(member.lookup.parts, form))


def count_text(members: Sequence[FileReader], text: str) -> int:
    """Return a text's total count in all its forms, without listing them."""
    [spelling] = members[0].codec.texts_to_find([text])
    if spelling is None:
        return int(count_each(members, [text])[0])
    return sum(text_search(member).count(spelling) for member in members)


def count_each(members: Sequence[FileReader], queries: Sequence[TextOrIds] | Array) -> Array:
    """Return the count of each query, summed over all its forms."""
    counts = np.zeros(len(queries), np.int64)
    spellings = members[0].codec.texts_to_find(queries)
    if spellings.count(None) == len(spellings):
        for member in members:
            parts, codec = member.lookup.parts, member.codec
            count_many(parts, *encode_queries(codec, queries), counts)
            for number in codec.with_several_forms(queries):
                counts[number] += sum(count_of(member, f) for f in codec.forms(queries[number])[1:])
        return counts
    texts = [spelling or b"" for spelling in spellings]
    # Once sorted, neighbouring texts start with the same look-ups, which stay in the CPU cache.
    order = sorted(range(len(texts)), key=texts.__getitem__)
    texts, found = [texts[number] for number in order], counts.copy()
    text, bounds = b"".join(texts), bounds_of(texts)
    for member in members:
        text_search(member).count_many(text, bounds, found)
    counts[order] = found
    if exact := [number for number, spelling in enumerate(spellings) if spelling is None]:
        counts[exact] = count_each(members, [queries[number] for number in exact])
    return counts


def forms_of_spelling(member: FileReader, spelling: bytes, closed: bool) -> list[Symbols]:
    parts = member.lookup.parts
    runs = text_search(member, closed).runs(spelling)
    return [array("I", form) for form in sorted({parts.symbols(*run).tobytes() for run in runs})]


def text_search(
    member: FileReader, closed: bool = False, *, unfinished: bool = False
) -> TextSearch:
    subwords, ids = member.codec.subwords, member.codec.id_numbering
    assert subwords is not None and ids is not None
    return TextSearch(subwords.texts, ids, member.lookup.parts, closed, unfinished)
