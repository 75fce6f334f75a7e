"""Choosing each input's reader, and reading it as batches."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, groupby, islice

import numpy as np

from ..errors import InputError, UsageError
from ..messages import option
from ..text.batch_drafts import Draft
from ..text.document_cutter import TextFile, byte_batches, in_larger_blocks, text_batches
from ..text.rules import BYTE_ORDER_MARK, Rules
from . import id_reader, infinigram
from .csv_reader import read_table
from .decompression import peek
from .format_detection import format_of
from .formats import (
    COLUMNAR_FORMATS,
    HEAD_SIZE,
    ID_FORMATS,
    JSON_FORMATS,
    MARKUP_FORMATS,
    content_of,
)
from .input_finder import Input
from .ivtff import SIGNATURE, Choice, ivtff_batches, parse_pages
from .json_lines_reader import LOOKAHEAD, holds_lines, line_batches
from .left_out import LeftOut
from .megatron import megatron_arrays
from .options import TextOptions, fields_wanted
from .parquet_reader import columnar_tables
from .record_reader import RecordReader, RecordTable, usual_unit
from .record_shapes import WITH_MARK, Header, text_header
from .small_files import small_ones_together
from .source_file import Advance, Archive, UnfitError, byte_blocks, text_blocks, unheeded

ROWS_SEEN = 1000  # rows to search for a value that shows whether a field is text or ids


def usual_unit_of(first: Input, options: TextOptions, text_unit: str) -> str:
    if (
        first.format in COLUMNAR_FORMATS
        and options["unit"] is None
        and options["tokenizer"] is None
    ):
        with _closing(archive_of(first)):
            tables = columnar_tables(first.source, first.format, fields_wanted(options), unheeded)
            return usual_unit(
                islice((row for table in tables for row in table.rows), ROWS_SEEN), text_unit
            )
    return "id" if first.format in ID_FORMATS else text_unit


def check_formats(inputs: list[Input], rules: Rules) -> None:
    may_hold_ids = (*ID_FORMATS, *JSON_FORMATS, *COLUMNAR_FORMATS, "index")
    for source, form, *_ in inputs:
        if form in ID_FORMATS and not rules.traits.takes_ids:
            raise UsageError(
                f"{source} holds ids, so it cannot be cut by {option('unit', rules.unit)}."
            )
        if form not in may_hold_ids and not rules.traits.takes_text:
            raise UsageError(
                f"{source} is not a .npy array; if it is raw ids, give their {option('dtype')}."
            )


def read_inputs(
    inputs: Iterable[Input],
    rules: Rules,
    options: TextOptions,
    advance: Advance,
    leave_out: Callable[[LeftOut], None],
    *,
    marks_pieces: bool = False,
    longest: int | None = None,
    room: int = 0,
) -> Iterator[Draft]:
    """Read the inputs, which must not be indexes, as drafts of batches.

    `leave_out` is called for each file of a folder that proves unfit only when it is read. If
    `longest`, the greatest size of a document, is given, no document is split between batches.
    Batches of JSON Lines may grow to `room` bytes, so that threads wait less for the GIL.
    """

    def alone(item: Input) -> Iterator[Draft]:
        try:
            yield from _read(item, rules, options, advance, marks_pieces, longest, room)
        except UnfitError as error:
            if not item.loose:
                raise
            leave_out(error.left_out)

    for archive, same in groupby(inputs, archive_of):
        with _closing(archive):
            for are_pages, some in groupby(same, lambda item: item.format == "html"):
                if are_pages:
                    from .markup.html import page_drafts, page_in

                    pages = (page_in(item.source, options, advance) for item in some)
                    yield from page_drafts(pages, "html", rules)
                else:
                    yield from small_ones_together(some, alone, rules, options["encoding"], advance)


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
    item: Input,
    rules: Rules,
    options: TextOptions,
    advance: Advance,
    marks_pieces: bool,
    longest: int | None,
    room: int,
) -> Iterable[Draft]:
    source, form = item.source, item.format
    if form in ID_FORMATS:
        return _read_ids(item, options, advance)
    reader = RecordReader(
        source, rules, options["encoding"], options["errors"], options["separator"], marks_pieces
    )
    if form in COLUMNAR_FORMATS:
        tables = columnar_tables(source, form, fields_wanted(options), advance)
        return chain.from_iterable(map(reader.batches, tables))
    file = TextFile(source.name, text_header(rules, options["encoding"]), b"", longest)
    as_bytes = form == "text" and rules.traits.is_raw
    data = byte_blocks(source, advance, text=not as_bytes)
    if source.piped:
        start, data = peek(data, HEAD_SIZE, b"")
        form = _piped_format(item, content_of(start, options["encoding"]), options, as_bytes)
    if form == "text" and as_bytes:
        return byte_batches(data, rules, file)
    if form in MARKUP_FORMATS:
        return _read_markup(data, form, reader, options)
    if form in JSON_FORMATS:
        return _read_json(in_larger_blocks(data, room), form, reader, options)
    blocks = text_blocks(data, source, options["encoding"], options["errors"])
    if form == "text" and options["format"] is None:
        head, blocks = peek(blocks, HEAD_SIZE, "")
        form = "ivtff" if head.lstrip(BYTE_ORDER_MARK + " \r\n").startswith(SIGNATURE) else form
    if form == "ivtff":
        pages = parse_pages(options["pages"])
        choice = Choice(options["transcriber"], pages, options["uncertain_spaces"])
        return ivtff_batches(blocks, source, rules, choice)
    if form == "text":
        rest = filter(None, blocks)
        if (first := next(rest, "")).startswith(BYTE_ORDER_MARK):
            first, file = first[1:], file._replace(shape=WITH_MARK)
        return text_batches(chain([first], rest), rules, file)
    return _read_table(blocks, form, reader, options)


def _piped_format(item: Input, content: str, options: TextOptions, as_bytes: bool) -> str:
    if content in ("tar", "zip", "npy", *COLUMNAR_FORMATS) and not as_bytes:
        raise InputError(f"A {content} file cannot be read from {item.source}; give its name.")
    if as_bytes and content not in JSON_FORMATS:
        return "text"
    return format_of(item.source, content, options, loose=False)


def _header(options: TextOptions) -> Header:
    return {"fields": fields_wanted(options), "encoding": codecs.lookup(options["encoding"]).name}


def _read_table(
    blocks: Iterable[str], form: str, reader: RecordReader, options: TextOptions
) -> Iterator[Draft]:
    table = read_table(
        blocks,
        reader.source,
        form,
        fields_wanted(options),
        has_header=not options["no_header"],
        doubts_quotes=form == "tsv" and options["format"] is None,
    )
    return reader.batches(table._replace(header=_header(options) | table.header))


def _read_markup(
    data: Iterable[bytes], form: str, reader: RecordReader, options: TextOptions
) -> Iterator[Draft]:
    from .markup.html import page_drafts  # imported late, so that other formats start faster
    from .markup.warc import archived_pages
    from .markup.xml import xml_rows

    if form == "warc":
        return page_drafts(archived_pages(data, reader.source), form, reader.rules)
    rows = xml_rows(data, reader.source, options)
    return reader.batches(RecordTable(_header(options) | {"format": form}, rows))


def _read_json(
    data: Iterable[bytes], form: str, reader: RecordReader, options: TextOptions
) -> Iterator[Draft]:
    source, header, errors = reader.source, _header(options), options["errors"]
    if header["encoding"] != "utf-8":
        texts = text_blocks(data, source, options["encoding"], errors)
        data = (text.encode(errors="surrogatepass") for text in texts)
    head, data = peek(data, LOOKAHEAD if form == "json" else HEAD_SIZE, b"")
    if b"\r" in head and b"\n" not in head:  # old Mac line ends; no JSON string holds a raw one
        head, data = head.replace(b"\r", b"\n"), (part.replace(b"\r", b"\n") for part in data)
    if source.share or holds_lines(head.decode(errors="replace"), form, header["fields"]):
        return line_batches(data, reader, header | {"format": "jsonl"})
    from .json_tree_reader import TreeReader  # imported late, so that other formats start faster

    trees = TreeReader(text_blocks(data, source, "utf-8", errors), source, header["fields"], errors)
    return reader.batches(
        RecordTable(header | {"format": "json"}, trees.rows(may_hold=form == "json"))
    )


def _read_ids(item: Input, options: TextOptions, advance: Advance) -> Iterable[Draft]:
    source = item.source
    if item.format == "infini-gram":
        shard = infinigram.Shard(source, item.width, item.companion)
        return infinigram.shard_batches(shard, options["infini_gram_version"], advance)
    if item.companion:
        arrays = megatron_arrays(source, item.companion, options["dtype"], advance)
    elif item.format == "npy":
        arrays = id_reader.npy_arrays(source, advance)
    else:
        arrays = id_reader.raw_arrays(source, np.dtype(options["dtype"]), advance)
    return id_reader.id_batches(arrays, options["separator"], source)
