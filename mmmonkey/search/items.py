"""Reading a file of texts to compare with an index."""

import json
import warnings
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any, Unpack

import numpy as np

from ..errors import InputError, UsageError
from ..index import Index, contents_of
from ..sources.files import unheeded
from ..sources.finding import Found, find_inputs
from ..sources.left_out import LeftOut
from ..sources.options import ReadingOptions, TextOptions, check_text_options
from ..sources.reading import check_formats, read_inputs
from ..sources.text_rules import rules_for
from ..support.checks import PathLike, true_or_false
from ..support.keywords import refuse_unknown, shows_keywords, with_defaults
from ..text.batch import BETWEEN_FIELDS, Batch, Item
from ..text.drafts import finished
from ..text.rules import Rules
from ..text.units import Query

Paths = PathLike | Iterable[PathLike]


@shows_keywords
def read_items(
    index: Index, paths: Paths, *, as_given: bool = False, **options: Unpack[ReadingOptions]
) -> Iterator[Query]:
    """The documents of files, cut as the index's input was. Empty ones are skipped.

    Takes those keywords of `build` that say how files are read and cut into documents. A record of
    several pieces of text is a string with those as its `fields`. A warning names each file of a
    folder that is left out. Text is tidied, unless it is wanted `as_given`, as `overlap` shows it.
    """
    true_or_false("as_given", as_given)
    return (item for _, item in numbered_items(index, paths, options, as_given=as_given))


def numbered_items(
    index: Index,
    paths: Paths,
    options: Mapping[str, Any],
    keep_spaces: bool = False,
    *,
    as_given: bool = False,
) -> Iterator[tuple[int, Query]]:
    """As `read_items`, each after the line that it, or its record, starts on."""
    refuse_unknown(ReadingOptions, options)
    chosen = with_defaults(TextOptions, options)
    check_text_options(chosen)
    # Each file of the index tidies an item again, so here it gets only what all of them do.
    oldest = contents_of(index).rules
    rules = rules_for(chosen, oldest._replace(lowercase=False))
    if keep_spaces:
        rules = rules._replace(spaces="keep")
    # The index's unit says whether bytes and ids are wanted.
    chosen["unit"] = None if rules.traits.is_subword else rules.unit
    found = find_inputs(paths, chosen)
    for source, form, *_ in found.inputs:
        if form == "index":
            raise UsageError(f"{source} is an index; give the texts themselves.")
    check_formats(found.inputs, rules)
    # Verbatim text is as it was given, but for a last line feed, which would count as a token.
    return _items(found, rules, chosen, as_given and not rules.verbatim)


def items_of(
    index: Index,
    file: str,
    options: Mapping[str, Any],
    keep_spaces: bool = False,
    *,
    as_given: bool = False,
) -> Iterator[tuple[int, Query]]:
    """As `numbered_items`, but a file with none is refused at once."""
    items = numbered_items(index, file, options, keep_spaces, as_given=as_given)
    if (first := next(items, None)) is None:
        raise InputError(f"{file} is empty: there is not one token in it.")
    return chain([first], items)


def _items(
    found: Found, rules: Rules, options: TextOptions, as_given: bool
) -> Iterator[tuple[int, Query]]:
    def warn(file: LeftOut) -> None:
        warnings.warn(file.warning(), stacklevel=1)

    def leave_out(file: LeftOut) -> None:
        found.left_out.append(file)
        if is_begun:
            warn(file)

    is_begun, keeps_records = False, rules.cuts_at == "file"
    batches = read_inputs(found.inputs, rules, options, unheeded, leave_out, marks_pieces=True)
    for numbered in _documents(finished(batches), rules.traits.is_raw, keeps_records, as_given):
        if not is_begun:
            is_begun = True
            for file in found.left_out:
                warn(file)
        yield numbered
    if not is_begun:
        found.complain_if_all_left_out()


def _documents(
    batches: Iterable[Batch], as_bytes: bool, keeps_records: bool, as_given: bool
) -> Iterator[tuple[int, Query]]:
    held, first_line, is_empty = bytearray(), 0, True
    for batch in batches:
        text = batch.given if as_given and batch.given else batch
        columns = text.starts, text.ends, batch.lines, batch.ends <= batch.starts
        spans = zip(*(column.tolist() for column in columns), strict=True)
        for span, (start, end, line, is_blank) in enumerate(spans, 1):
            first_line, is_empty = first_line or line, is_empty and is_blank
            held += text.data.data[start:end]
            if batch.unfinished and span == len(batch.starts):
                continue
            marks = batch.metadata[span - 1] if keeps_records and batch.metadata else b""
            item: Query
            if batch.holds_ids:
                item = np.frombuffer(held, np.int64)
            elif marks.startswith(b"["):
                item = Item(_fields(held, [sizes[as_given] for sizes in json.loads(marks)]))
            else:
                item = bytes(held) if as_bytes else held.decode()
            if not is_empty:
                yield first_line, item
            held, first_line, is_empty = bytearray(), 0, True


def _fields(text: bytearray, lengths: list[int]) -> Iterator[str]:
    start = 0
    for length in lengths:
        yield text[start : start + length].decode(errors="surrogateescape")
        start += length + len(BETWEEN_FIELDS)
