"""`build` and `build_from`."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import fields
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Array
from ..corpus.batch import Batch
from ..corpus.documents import Record, record_batches, tidy_record
from ..corpus.ids import id_batches
from ..corpus.options import Options
from ..corpus.rules import Rules
from ..corpus.units import Query, cutter_for
from ..errors import InputError, WrongTypeError, as_path
from ..results import Summary
from .inputs import find_sources, read_source, usual_rules
from .pipeline import write_index
from .progress import Progress

PathLike = str | os.PathLike[str]


def build(inputs: PathLike | Iterable[PathLike], target: PathLike, **options: Any) -> Summary:
    """Index files and folders, or `-` for standard input, as one corpus.

    The keywords are the flags of `mmmonkey build`: unit, order, documents, lowercase, verbatim,
    tokenizer, format, field, encoding, errors, dtype, separator and threads; and progress.
    """
    chosen = _options(options)
    if isinstance(inputs, str) or not isinstance(inputs, Iterable):
        inputs = [inputs]
    sources = find_sources([Path(as_path(path)) for path in inputs])
    if not sources:
        raise InputError("The corpus is empty: there is no file to read.")
    rules = chosen.rules(usual_rules(sources, chosen))
    progress = Progress(chosen.progress)
    progress.stage("Reading", sum(source.size() for source in sources))
    batches = chain.from_iterable(
        read_source(source, rules, chosen, progress.advance) for source in sources
    )
    return write_index(batches, cutter_for(rules), rules, Path(as_path(target)), chosen, progress)


def build_from(texts: Iterable[Query], target: PathLike, **options: Any) -> Summary:
    """Index strings, or arrays of ids, each as a document. Takes the keywords of `build`."""
    chosen = _options(options)
    if isinstance(texts, (str, bytes)) or not isinstance(texts, Iterable):
        raise WrongTypeError("build_from takes a list of documents; put a single one in [ ].")
    rest = iter(texts)
    first = next(rest, "")
    usual = "char" if isinstance(first, str) else "byte" if isinstance(first, bytes) else "id"
    rules = chosen.rules(Rules(usual))
    progress = Progress(chosen.progress)
    progress.stage("Reading")
    numbered = enumerate(chain([first], rest), 1)
    batches: Iterable[Batch]
    if rules.unit == "id" or (rules.unit == "tokenizer" and usual == "id"):
        batches = id_batches(_id_arrays(numbered), chosen.separator, "", "The corpus")
    else:
        batches = record_batches(_records(numbered, rules), rules, "")
    return write_index(batches, cutter_for(rules), rules, Path(as_path(target)), chosen, progress)


def _options(keywords: dict[str, Any]) -> Options:
    known = [field.name for field in fields(Options)]
    for name in keywords.keys() - known:
        raise WrongTypeError(f"There is no option {name!r}; there are {', '.join(known)}.")
    return Options(**keywords)


def _id_arrays(documents: Iterable[tuple[int, Any]]) -> Iterator[tuple[Array, bool]]:
    for number, document in documents:
        array = np.asarray(document if len(document) else [])
        if array.ndim != 1:
            raise WrongTypeError(f"Document {number} is not a list or a 1-D array of ids.")
        yield array, True


def _records(documents: Iterable[tuple[int, Any]], rules: Rules) -> Iterator[Record]:
    for number, document in documents:
        if isinstance(document, str):
            yield Record(tidy_record(document, rules), number)
        elif isinstance(document, bytes) and rules.unit == "byte":
            yield Record(document, number)
        else:
            raise WrongTypeError(f"Document {number} is {type(document).__name__}, not text.")
