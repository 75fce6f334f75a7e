"""Reading a file of texts to compare with an index."""

import json
import warnings
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, chain, count, groupby, starmap
from typing import Any, NamedTuple, Unpack

import numpy as np

from .errors import InputError, UsageError
from .index import Index, reader_of
from .sources.field_probe import complaint_about
from .sources.formats import COLUMNAR_FORMATS
from .sources.input_finder import Input, find_inputs
from .sources.left_out import LeftOut
from .sources.options import ReadingOptions, TextOptions, check_text_options, fields_given
from .sources.readers import check_formats, read_inputs
from .sources.record_reader import RecordLacksFieldError
from .sources.source_file import unheeded
from .sources.text_rules import rules_for
from .support.argument_checks import PathLike, as_paths, true_or_false
from .text.batch import BETWEEN_FIELDS, Batch, Item
from .text.batch_drafts import finished
from .text.rules import Rules
from .text.units import TextOrIds
from .verbs.signature import refuse_unknown, shows_keywords, with_defaults

Paths = PathLike | Iterable[PathLike]
TextOrFields = TextOrIds | list[str] | tuple[str, ...]
Group = tuple[list[Input], TextOptions]  # files, and how to read them


class TestItem(NamedTuple):
    number: int  # counted from 0, across all the files
    file: str
    line: int  # the line on which the item, or its record, starts
    text: TextOrIds
    names: tuple[str | None, ...]  # the names of its fields
    metadata: dict[str, Any]
    may_be_a_list: bool = False  # it is a whole text file, only because the index's documents are

    @classmethod
    def of(cls, number: int, text: TextOrIds) -> "TestItem":
        """Make an item from a text that comes from no file."""
        names = (None,) * (len(text.fields) if isinstance(text, Item) else 1)
        return cls(number, "", number + 1, text, names, {})


@shows_keywords
def read_items(
    index: Index, paths: Paths, *, as_given: bool = False, **options: Unpack[ReadingOptions]
) -> Iterator[TextOrIds]:
    """Yield the non-empty documents of some files, split as the index's input was.

    It takes the keywords of `build` that say how files are read and split into documents. A record
    with several pieces of text becomes a string whose `fields` are those pieces. A warning names
    each file of a folder that is left out. The text is normalised unless `as_given` is true, which
    keeps it as `overlap` shows it.
    """
    true_or_false("as_given", as_given)
    return (item.text for item in TestFiles(index, paths, options).read(as_given))


def as_item(given: Any) -> TextOrIds:
    """Join a list of an item's fields, and leave anything else as it is."""
    has_fields = (
        isinstance(given, (list, tuple)) and given and all(isinstance(f, str) for f in given)
    )
    return Item(given) if has_fields else given


def items_in(texts: Iterable[TextOrIds]) -> Iterator[TestItem]:
    """Number some texts. Items from files keep their lines, and an empty file is an error."""
    if isinstance(texts, TestFiles):
        return texts.items(as_given=False)
    return starmap(TestItem.of, enumerate(texts))


class TestFiles:
    """Files or folders of test items, which are located at once and read on demand."""

    def __init__(self, index: Index, paths: Paths, options: Mapping[str, Any]) -> None:
        refuse_unknown(ReadingOptions, options)
        self._options = chosen = with_defaults(TextOptions, options)
        check_text_options(chosen)
        # Each file of the index normalises an item again, so apply only the rules common to all.
        oldest = reader_of(index).rules
        self._rules = rules = rules_for(chosen, oldest._replace(lowercase=False))
        # The index's unit says whether bytes and ids are wanted.
        chosen["unit"] = None if rules.traits.is_subword else rules.unit
        self.paths = as_paths(paths)
        self._found = find_inputs(self.paths, chosen)
        for source, form, *_ in self._found.inputs:
            if form == "index":
                raise UsageError(f"{source} is an index; give the texts themselves.")
        check_formats(self._found.inputs, self._rules)
        is_whole = chosen["documents"] is None and rules.cuts_at == "file"
        texts = (each for each in self._found.inputs if each.format == "text" and not each.loose)
        self._lists = {each.source.name for each in texts if is_whole}
        self.count = len(self._found.inputs)
        self.has_columnar = any(each.format in COLUMNAR_FORMATS for each in self._found.inputs)

    def __iter__(self) -> Iterator[TextOrIds]:
        """Iterate over the normalised texts."""
        return (item.text for item in self.items(as_given=False))

    def keep_spaces(self) -> None:
        """Keep spaces, for texts that use them as marks although the index drops them."""
        self._rules = self._rules._replace(spaces="keep")

    def items(self, as_given: bool = True) -> Iterator[TestItem]:
        """Iterate over the items. An empty named file is an error, raised at once if all are."""
        items = self.read(as_given)
        if (first := next(items, None)) is None:
            raise _empty(self.paths[0])
        return self._from_every_file(chain([first], items))

    def read(self, as_given: bool) -> Iterator[TestItem]:
        found, rules, is_begun = self._found, self._rules, False

        def warn(file: LeftOut) -> None:
            warnings.warn(file.warning(), stacklevel=1)

        def leave_out(file: LeftOut) -> None:
            found.left_out.append(file)
            if is_begun:
                warn(file)

        unmet, groups = self._fields_of_each()
        drafts = chain.from_iterable(
            read_inputs(inputs, rules, options, unheeded, leave_out, marks_pieces=True)
            for inputs, options in groups
        )
        # Verbatim text already is as given, except for a final line feed, which would be a token.
        for item in _items(finished(drafts), rules, as_given and not rules.verbatim):
            for name in item.names if unmet else ():
                unmet.pop(name, None)
            if not is_begun:
                is_begun = True
                for file in found.left_out:
                    warn(file)
            yield item._replace(may_be_a_list=True) if item.file in self._lists else item
        if not is_begun:
            found.complain_if_all_left_out()
        for error in unmet.values():
            raise error

    def _fields_of_each(self) -> tuple[dict[str | None, InputError], list[Group]]:
        """Give each file the fields that it has, and an error for each field that all may lack."""
        inputs, options = self._found.inputs, self._options
        if len(fields := fields_given(options)) < 2:
            return {}, [(inputs, options)]
        errors = [
            {
                field: RecordLacksFieldError(f"No item has the field {field!r}.")
                if each.source.piped
                else complaint_about(each, options, field)
                for field in fields
            }
            for each in inputs
        ]
        had = (
            [f for f in fields if isinstance(own[f], RecordLacksFieldError | None)]
            for own in errors
        )
        groups: list[Group] = [
            ([each for each, _ in same], {**options, "field": own or fields})
            for own, same in groupby(zip(inputs, had, strict=True), lambda pair: pair[1])
        ]
        lacking = (field for field in fields if all(own[field] for own in errors))
        return {field: error for field in lacking if (error := errors[0][field])}, groups

    def _from_every_file(self, items: Iterable[TestItem]) -> Iterator[TestItem]:
        unread = {each.source.name: each.source for each in self._found.inputs if not each.loose}
        for item in items:
            unread.pop(item.file, None)
            yield item
        if unread:
            raise _empty(next(iter(unread.values())))


def _empty(path: object) -> InputError:
    return InputError(f"{path} is empty: there is not one token in it.")


def _items(batches: Iterable[Batch], rules: Rules, as_given: bool) -> Iterator[TestItem]:
    held, first_line, is_empty, numbers = bytearray(), 0, True, count()
    for batch in batches:
        text = batch.given if as_given and batch.given else batch
        columns = text.starts, text.ends, batch.lines, batch.ends <= batch.starts
        spans = zip(*(column.tolist() for column in columns), _records(batch), strict=True)
        for span, (start, end, line, is_blank, (pieces, metadata, reach)) in enumerate(spans):
            first_line, is_empty = first_line or line, is_empty and is_blank
            held += text.data.data[start:end]
            if batch.unfinished and span == len(batch.starts) - 1:
                continue
            if rules.cuts_at != "file":
                pieces = _piece_at(pieces, reach)
            item: TextOrIds
            if batch.holds_ids:
                item = np.frombuffer(held, np.int64)
            elif len(pieces) > 1:
                item = Item(_fields(held, [piece[as_given] for piece in pieces]))
            else:
                item = bytes(held) if rules.traits.is_raw else held.decode()
            if not is_empty:
                file = batch.sources[span] if batch.sources else batch.source
                names = tuple(piece[2] for piece in pieces) or (None,)
                yield TestItem(next(numbers), file, first_line, item, names, metadata)
            held, first_line, is_empty = bytearray(), 0, True


def _records(batch: Batch) -> Iterator[tuple[list[Any], dict[str, Any], int]]:
    """Yield each span's record's pieces and metadata, and the span's end offset in that record."""
    labels, last, origin = batch.metadata or [b""] * len(batch.starts), None, 0
    for label, start, end in zip(labels, batch.starts.tolist(), batch.ends.tolist(), strict=True):
        if label is not last:  # the spans of one record share one label object
            record, last, origin = json.loads(label) if label else {}, label, start
            pieces, metadata = record if isinstance(record, list) else ([], record)
        yield pieces, metadata, end - origin


def _piece_at(pieces: list[Any], reach: int) -> list[Any]:
    """Return, as a list, the piece of a record in which a line or a paragraph ends."""
    ends = list(accumulate(piece[0] + len(BETWEEN_FIELDS) for piece in pieces[:-1]))
    return pieces[bisect_left(ends, reach) :][:1]


def _fields(text: bytearray, lengths: list[int]) -> Iterator[str]:
    start = 0
    for length in lengths:
        yield text[start : start + length].decode(errors="surrogateescape")
        start += length + len(BETWEEN_FIELDS)
