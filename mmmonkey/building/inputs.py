"""Finding out what each input is, and choosing its reader."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..corpus import ids
from ..corpus.batch import Batch
from ..corpus.documents import byte_batches, record_batches, text_batches
from ..corpus.files import STANDARD_INPUT, Source, byte_blocks, files_in, name_sources, text_blocks
from ..corpus.ivtff import SIGNATURE, ivtff_batches
from ..corpus.records import json_rows, parquet_rows, records, table_rows
from ..corpus.rules import BYTE_ORDER_MARK, Rules
from ..corpus.units.tokenizer import fetch_tokenizer
from ..errors import CollectionError, InputError, UsageError, as_path
from ..storage.collection import MANIFEST, open_files
from ..storage.reading import IndexFile, is_index
from .options import Options
from .pipeline import Recipe
from .rebuilding import index_batches, rules_of, tokenizer_of

FORMAT_BY_SUFFIX = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    ".csv": "csv",
    ".tsv": "tsv",
    ".npy": "npy",
}
ID_FORMATS = ("npy", "raw", "infini-gram")


class Input(NamedTuple):
    source: Source
    format: str  # one that --format takes, one of ID_FORMATS, or "index"


def find_inputs(paths: list[Path], target: Path, options: Options) -> tuple[list[Input], int]:
    """Every file to read, and the number of indexes that stood among a folder's other files."""
    inputs, ignored = [], 0
    for source in name_sources(paths):
        if source.path == STANDARD_INPUT or not source.path.is_dir():
            inputs.append(Input(source, _format(source, options)))
        elif shards := ids.infini_gram_shards(source):
            inputs += [Input(shard, "infini-gram") for shard in shards]
        else:
            files = [Input(file, _format(file, options)) for file in files_in(source)]
            texts = [f for f in files if f.format != "index" and f.source.path.name != MANIFEST]
            if (source.path / MANIFEST).exists() or (files and not texts):
                inputs += _collection(source, target)
            else:
                inputs += texts
                ignored += sum(
                    f.format == "index" and not _same(f.source.path, target) for f in files
                )
    if not inputs:
        raise InputError("The corpus is empty: there is no file to read.")
    return inputs, ignored


def _format(source: Source, options: Options) -> str:
    if source.suffix == ".mmk" or (source.path != STANDARD_INPUT and is_index(source.path)):
        return "index"
    if options.dtype is not None and source.suffix != ".npy":
        return "raw"
    return options.format or FORMAT_BY_SUFFIX.get(
        source.suffix, "jsonl" if options.field else "text"
    )


def _collection(folder: Source, target: Path) -> list[Input]:
    if _same(folder.path, target.parent) or _same(folder.path, target):
        raise UsageError(
            f"{folder} would then hold its corpus twice; build the merged index somewhere else."
        )
    return [Input(Source(Path(file.path), ""), "index") for file in open_files([str(folder.path)])]


def _same(path: Path, other: Path) -> bool:
    return os.path.realpath(path) == os.path.realpath(other)


def recipe_for(inputs: list[Input], options: Options) -> Recipe:
    """An index among the inputs lends its rules; ids make `id` the usual unit."""
    indexes = [str(item.source.path) for item in inputs if item.format == "index"]
    tokenizer = None if options.tokenizer is None else fetch_tokenizer(as_path(options.tokenizer))
    if not indexes:
        usual = Rules("id" if inputs[0].format in ID_FORMATS else "char")
        return check_formats(Recipe(options.rules(usual), tokenizer, options), inputs)
    first = open_files(indexes)[0]
    usual, stored = rules_of(first), tokenizer_of(first)
    rules = options.rules(usual)
    if usual.unit == "id" and tokenizer:  # its ids get their tokenizer
        usual, stored = usual._replace(unit="tokenizer"), tokenizer
    changes = [name for name in Rules._fields if getattr(rules, name) != getattr(usual, name)]
    for name in changes + ["tokenizer"] * (tokenizer not in (None, stored)):
        raise CollectionError(
            f"{first.path} holds tokens, not the text that they came from, so a build from it"
            f" cannot change --{name}."
        )
    return check_formats(Recipe(rules, stored, options), inputs)


def check_formats(recipe: Recipe, inputs: list[Input]) -> Recipe:
    unit = recipe.rules.unit
    for source, form in inputs:
        if form in ID_FORMATS and unit not in ("id", "tokenizer"):
            raise UsageError(f"{source} holds ids, so it cannot be cut by --unit {unit}.")
        if form not in (*ID_FORMATS, "index") and unit == "id":
            raise UsageError(f"{source} is not a .npy array; if it is raw ids, give their --dtype.")
    return recipe


def read_inputs(
    inputs: list[Input], recipe: Recipe, advance: Callable[[int], None]
) -> Iterator[Batch]:
    for source, form in inputs:
        if form == "index":
            yield from index_batches(IndexFile(str(source.path)), advance)
        elif form in ID_FORMATS:
            yield from _read_ids(source, form, recipe.options, advance)
        else:
            yield from _read_text(source, form, recipe, advance)


def _read_ids(
    source: Source, form: str, options: Options, advance: Callable[[int], None]
) -> Iterable[Batch]:
    if form == "npy":
        return ids.id_batches(ids.npy_arrays(source, advance), options.separator, source)
    dtype = np.dtype(options.dtype) if form == "raw" else ids.infini_gram_type(source)
    separator = options.separator if form == "raw" else 256**dtype.itemsize - 1
    return ids.id_batches(ids.raw_arrays(source, dtype, advance), separator, source)


def _read_text(
    source: Source, form: str, recipe: Recipe, advance: Callable[[int], None]
) -> Iterable[Batch]:
    rules, _, options = recipe
    if form == "text" and rules.unit == "byte":
        return byte_batches(byte_blocks(source, advance, text=False), rules, source.name)
    field = options.field or "text"
    blocks = text_blocks(
        byte_blocks(source, advance, text=True), source, options.encoding, options.errors
    )
    if form == "text" and options.format is None:
        first = next(blocks, "")
        blocks = chain([first], blocks)
        form = "ivtff" if first.lstrip(BYTE_ORDER_MARK + " \r\n").startswith(SIGNATURE) else form
    match form:
        case "ivtff":
            return ivtff_batches(blocks, source, rules, options.ivtff())
        case "text":
            return text_batches(blocks, rules, source.name)
        case "jsonl":
            rows = json_rows(blocks, source)
        case "parquet":
            rows = parquet_rows(source, field, advance)
        case _:
            rows = table_rows(blocks, source, field, form)
    return record_batches(records(rows, source, field, rules, options.errors), rules, source.name)


def extras_for(inputs: list[Input], recipe: Recipe) -> set[str]:
    """The large libraries that reading these will load."""
    return ({recipe.rules.unit} | {item.format for item in inputs}) & {"tokenizer", "parquet"}
