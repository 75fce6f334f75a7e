"""Choosing each input's reader, and reading it as batches."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby, islice

import numpy as np

from ..errors import InputError, UsageError
from ..text.documents import byte_batches, text_batches
from ..text.drafts import Draft
from ..text.rules import BYTE_ORDER_MARK, Rules
from ..wording import option
from . import ids, infinigram
from .columnar import columnar_rows
from .delimited import table_rows
from .files import Advance, Archive, UnfitError, byte_blocks, text_blocks, unheeded
from .finding import Input
from .formats import COLUMNAR_FORMATS, HEAD_SIZE, ID_FORMATS, JSON_FORMATS, content_of
from .identifying import format_of
from .ivtff import SIGNATURE, Choice, ivtff_batches, parse_pages
from .jsonlines import LOOKAHEAD, holds_lines, line_batches
from .left_out import LeftOut
from .megatron import megatron_arrays
from .options import TextOptions, fields_wanted
from .packing import peek
from .records import RecordReader, usual_unit
from .small_files import small_ones_together

ROWS_SEEN = 1000  # in search of a value that tells text from ids


def usual_unit_of(first: Input, options: TextOptions) -> str:
    if (
        first.format in COLUMNAR_FORMATS
        and options["unit"] is None
        and options["tokenizer"] is None
    ):
        with _closing(archive_of(first)):
            rows = columnar_rows(first.source, first.format, fields_wanted(options), unheeded)
            return usual_unit(islice(rows, ROWS_SEEN))
    return "id" if first.format in ID_FORMATS else "char"


def check_formats(inputs: list[Input], rules: Rules) -> None:
    may_hold_ids = (*ID_FORMATS, *JSON_FORMATS, *COLUMNAR_FORMATS, "index")
    for source, form, *_ in inputs:
        if form in ID_FORMATS and not rules.traits.takes_ids:
            raise UsageError(
                f"{source} holds ids, so it cannot be cut by " + option("unit", rules.unit) + "."
            )
        if form not in may_hold_ids and not rules.traits.takes_text:
            raise UsageError(
                f"{source} is not a .npy array; if it is raw ids, give their "
                + option("dtype")
                + "."
            )


def read_inputs(
    inputs: Iterable[Input],
    rules: Rules,
    options: TextOptions,
    advance: Advance,
    leave_out: Callable[[LeftOut], None],
    *,
    marks_pieces: bool = False,
) -> Iterator[Draft]:
    """`leave_out` hears of a folder's files that prove unfit only when they are read.

    An index is not for these readers.
    """

    def alone(item: Input) -> Iterator[Draft]:
        try:
            yield from _read(item, rules, options, advance, marks_pieces)
        except UnfitError as error:
            if not item.loose:
                raise
            leave_out(error.left_out)

    for archive, same in groupby(inputs, archive_of):
        with _closing(archive):
            yield from small_ones_together(same, alone, rules, options["encoding"], advance)


def archive_of(item: Input) -> Archive | None:
    return item.source.member.archive if item.source.member else None


@contextmanager
def _closing(archive: Archive | None) -> Iterator[None]:
    try:
        yield
    finally:
        if archive:
            archive.close()


def _read(
    item: Input, rules: Rules, options: TextOptions, advance: Advance, marks_pieces: bool
) -> Iterable[Draft]:
    source, form = item.source, item.format
    if form in ID_FORMATS:
        return _read_ids(item, options, advance)
    reader = RecordReader(
        source, rules, options["encoding"], options["errors"], options["separator"], marks_pieces
    )
    if form in COLUMNAR_FORMATS:
        return reader.batches(columnar_rows(source, form, fields_wanted(options), advance))
    as_bytes = form == "text" and rules.traits.is_raw
    data = byte_blocks(source, advance, text=not as_bytes)
    if source.piped:
        start, data = peek(data, HEAD_SIZE, b"")
        form = _piped_format(item, content_of(start, options["encoding"]), options, as_bytes)
    if form == "text" and as_bytes:
        return byte_batches(data, rules, source.name)
    blocks = text_blocks(data, source, options["encoding"], options["errors"])
    if form == "text" and options["format"] is None:
        head, blocks = peek(blocks, HEAD_SIZE, "")
        form = "ivtff" if head.lstrip(BYTE_ORDER_MARK + " \r\n").startswith(SIGNATURE) else form
    if form == "ivtff":
        pages = parse_pages(options["pages"])
        choice = Choice(options["transcriber"], pages, options["uncertain_spaces"])
        return ivtff_batches(blocks, source, rules, choice)
    if form == "text":
        return text_batches(blocks, rules, source.name)
    return _read_records(blocks, form, reader, options)


def _piped_format(item: Input, content: str, options: TextOptions, as_bytes: bool) -> str:
    if content in ("tar", "zip", "npy", *COLUMNAR_FORMATS) and not as_bytes:
        raise InputError(f"A {content} file cannot be read from {item.source}; give its name.")
    if as_bytes and content not in JSON_FORMATS:
        return "text"
    return format_of(item.source, content, options, loose=False)


def _read_records(
    blocks: Iterable[str], form: str, reader: RecordReader, options: TextOptions
) -> Iterator[Draft]:
    source, fields = reader.source, fields_wanted(options)
    if form not in JSON_FORMATS:
        rows = table_rows(
            blocks,
            source,
            form,
            fields,
            has_header=not options["no_header"],
            doubts_quotes=form == "tsv" and options["format"] is None,
        )
        return reader.batches(rows)
    head, blocks = peek(blocks, LOOKAHEAD if form == "json" else HEAD_SIZE, "")
    if source.share or holds_lines(head, form, fields):
        return line_batches(blocks, reader, fields)
    from .jsontrees import TreeReader  # which other formats should not wait for

    trees = TreeReader(blocks, source, fields, options["errors"])
    return reader.batches(trees.rows(may_hold=form == "json"))


def _read_ids(item: Input, options: TextOptions, advance: Advance) -> Iterable[Draft]:
    source = item.source
    if item.format == "infini-gram":
        shard = infinigram.Shard(source, item.width, item.companion)
        return infinigram.shard_batches(shard, options["infini_gram_version"], advance)
    if item.companion:
        arrays = megatron_arrays(source, item.companion, options["dtype"], advance)
    elif item.format == "npy":
        arrays = ids.npy_arrays(source, advance)
    else:
        arrays = ids.raw_arrays(source, np.dtype(options["dtype"]), advance)
    return ids.id_batches(arrays, options["separator"], source)
