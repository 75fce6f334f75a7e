"""The tokens that follow one context, or each of many."""

from array import array
from collections.abc import Sequence
from itertools import chain

import numpy as np

from ...suffixes._context_tree import Tree
from ...support.arrays import Array, Symbols, concatenated
from ...support.threads import in_parallel, slices
from ...text.units import Codec, TextOrIds, bounds_of
from ..readers.corpus_reader import CorpusReader
from ..readers.query_forms import encode_queries, forms_of
from ..readers.results import Next, NextMany
from ._next_tokens import ROW, Follower, following
from .context_form import context_of

LEAST_TASK = 128  # contexts


def next_of(reader: CorpusReader, context: TextOrIds) -> Next:
    """Return a context's next tokens. Going file by file avoids merging the vocabularies."""
    found, ends = [], 0
    reader.read_ahead_in_each_file(context)
    for member in reader.members:
        symbols, counts, more_ends = following(
            member.lookup.parts, forms_of(member, context, closed=True)
        )
        found.append((member.codec, symbols, counts))
        ends += more_ends
    if len(found) == 1:
        return Next(member.codec.tokens(symbols, context), counts, ends)
    return Next(*_merged(found, context), ends)


def as_next(reader: CorpusReader, counts: Array, context: object) -> Next:
    """Make a `Next` from the count of each symbol after a context. Symbol 0 is a document end."""
    symbols = np.flatnonzero(counts[1:]).astype(np.uint32) + 1
    symbols = symbols[np.argsort(-counts[symbols], kind="stable")]
    return Next(reader.tokens_like(symbols, context), counts[symbols], int(counts[0]))


def next_of_each(
    reader: CorpusReader,
    contexts: Sequence[TextOrIds] | Array,
    top: int,
    longest: bool,
    threads: int,
) -> NextMany:
    if longest:
        (symbols, bounds), firsts = contexts_of(reader, contexts), np.arange(len(contexts) + 1)
    else:
        symbols, bounds, firsts = _forms_of_each(reader, contexts)
    closes = np.zeros(len(bounds) - 1, np.uint8)
    closes[firsts[1:] - 1] = 1
    tree, rows = Tree(reader.suffix_array, reader.documents), np.empty(len(contexts), ROW)
    numbering = reader.codec.id_numbering

    def follow(some: slice) -> Follower:
        first, stop = firsts[some.start], firsts[some.stop]
        follower = Follower(tree, symbols, bounds[first : stop + 1], rows[some], longest)
        follower.follow(closes[first:stop], top, numbering)
        return follower

    def copy_lists(task: tuple[slice, Follower]) -> None:
        some, follower = task
        cells = slice(places[some.start], places[some.stop])
        follower.copy_lists(ids[cells], counts[cells])

    tasks = tasks_of(len(contexts), threads)
    followers = list(in_parallel(follow, tasks, threads))
    places = np.append(0, rows["size"].cumsum())
    ids, counts = np.empty(places[-1], np.int64), np.empty(places[-1], np.int64)
    list(in_parallel(copy_lists, zip(tasks, followers, strict=True), threads))
    figures = (rows[name].copy() for name in ("total", "ends", "length"))
    return NextMany(ids if numbering else _spelled(reader.codec, ids), counts, places, *figures)


def drafts_of(
    reader: CorpusReader, contexts: Sequence[TextOrIds] | Array, length: int, threads: int
) -> list[Array]:
    symbols, bounds = contexts_of(reader, contexts)
    tree, codec = Tree(reader.suffix_array, reader.documents), reader.codec
    drafts = np.zeros((len(contexts), min(length, reader.longest_document)), np.uint32)

    def draft(some: slice) -> None:
        follower = Follower(
            tree, symbols, bounds[some.start : some.stop + 1], np.empty(0, ROW), True
        )
        follower.draft(drafts[some])

    list(in_parallel(draft, tasks_of(len(contexts), threads), threads))
    found = drafts[drafts > 0]
    tokens = codec.sort_keys(found) if codec.id_numbering else _spelled(codec, found)
    return np.split(tokens, np.count_nonzero(drafts, axis=1).cumsum())[:-1]


def tasks_of(rows: int, threads: int, least: int = LEAST_TASK) -> list[slice]:
    """Split rows into at most one task a thread, as a task lists each frequent context once."""
    return slices(rows, max(-(-rows // threads), least))


def contexts_of(
    reader: CorpusReader, contexts: Sequence[TextOrIds] | Array
) -> tuple[Symbols, Array]:
    """Return each context's `context_of`, concatenated, and the bounds between them."""
    if not _has_text_to_find(reader, contexts):
        return reader.codec.encode_many(contexts)
    return concatenated([context_of(reader, context) for context in contexts])


def _forms_of_each(
    reader: CorpusReader, contexts: Sequence[TextOrIds] | Array
) -> tuple[Symbols, Array, Array]:
    """Return all the forms concatenated, their bounds, and the index of each context's first."""
    if not _has_text_to_find(reader, contexts):
        return *encode_queries(reader.codec, contexts), np.arange(len(contexts) + 1)
    forms = [_forms(reader, context) for context in contexts]
    return *concatenated(list(chain(*forms))), bounds_of(forms)


def _forms(reader: CorpusReader, context: TextOrIds) -> list[Symbols]:
    """Return the forms in the corpus's numbering, longest last, or else one that never occurs."""
    forms = {
        (form if table is None else table[form]).tobytes()
        for member, table in zip(reader.members, reader.tables, strict=True)
        for form in forms_of(member, context, closed=True)
    }
    return [array("I", form) for form in sorted(forms, key=len)] or [array("I", [0])]


def _has_text_to_find(reader: CorpusReader, contexts: Sequence[TextOrIds] | Array) -> bool:
    texts = reader.codec.texts_to_find(contexts)
    return texts.count(None) < len(texts) or bool(reader.codec.with_several_forms(contexts))


def _spelled(codec: Codec, symbols: Array) -> Array:
    """Decode symbols that have no ids as strings. Each distinct symbol is decoded once."""
    different, which = np.unique(symbols, return_inverse=True)
    return np.array(codec.spell(different), object)[which]


def _merged(
    found: list[tuple[Codec, Array, Array]], context: TextOrIds
) -> tuple[list[str] | Array, Array]:
    """Merge each file's symbols and counts into one list of tokens, most frequent first."""
    keys = np.concatenate([codec.sort_keys(symbols) for codec, symbols, _ in found])
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    totals = np.zeros(len(firsts), np.int64)
    np.add.at(totals, places, np.concatenate([counts for _, _, counts in found]))
    order = np.argsort(-totals, kind="stable")
    tokens = [codec.tokens(symbols, context) for codec, symbols, _ in found]
    if isinstance(tokens[0], list):
        spelled = list(chain(*tokens))
        return [spelled[place] for place in firsts[order].tolist()], totals[order]
    return np.concatenate(tokens)[firsts[order]], totals[order]
