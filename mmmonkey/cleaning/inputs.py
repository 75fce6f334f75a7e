"""Opening the inputs of `clean`: the corpus, the `seen` corpora and the test files."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..building.options import build_options
from ..building.pipeline import Recipe
from ..building.recipe_choice import recipe_for
from ..errors import CollectionError, InputError, UsageError
from ..index import Index
from ..messages import option, worded
from ..sources.field_probe import has_text_in
from ..sources.folder_walk import files_in
from ..sources.formats import COLUMNAR_FORMATS, FORMAT_BY_SUFFIX
from ..sources.input_finder import find_inputs
from ..sources.options import (
    ReadingOptions,
    TextOptions,
    TokenOptions,
    fields_given,
    globs_excluded,
)
from ..sources.readers import check_formats
from ..sources.source_file import Source
from ..sources.text_rules import rules_for
from ..storage.collection import MANIFEST, is_index_name, is_note
from ..storage.index_file import is_index
from ..storage.tokenizer_identity import are_one_tokenizer
from ..support.argument_checks import PathLike, as_paths
from ..support.failures import file_errors
from .file_corpus import FileCorpus
from .index_corpus import IndexCorpus
from .options import CleaningOptions, is_chosen
from .record_source import RecordSource

USUAL_UNIT = "word"  # for text files, since MinHash and the cutting of repeats work on words


class Inputs(NamedTuple):
    corpus: RecordSource
    seen: Sequence[RecordSource]
    tests: list[str]
    test_reading: dict[str, Any]  # the reading options for the test files

    @property
    def corpora(self) -> list[RecordSource]:
        return [*self.seen, self.corpus]

    @property
    def paths(self) -> list[PathLike]:
        """Return the path of every input file, for the output guard."""
        return [*(path for corpus in self.corpora for path in corpus.paths), *self.tests]

    @property
    def has_columnar(self) -> bool:
        files = (corpus.found.inputs for corpus in self.corpora if isinstance(corpus, FileCorpus))
        forms = {item.format for inputs in files for item in inputs}
        forms |= {FORMAT_BY_SUFFIX.get(Source(path, path).suffix, "") for path in self.tests}
        return not forms.isdisjoint(COLUMNAR_FORMATS)


def open_inputs(given: Index | PathLike | Iterable[PathLike], options: CleaningOptions) -> Inputs:
    chosen = is_chosen(options)
    reading = {name: options.get(name) for name in TextOptions.__annotations__}
    exclude = globs_excluded(options)
    own, tests = (
        _opened(given, exclude),
        as_paths(options["against"]) if "against" in chosen else [],
    )
    each_seen = _each(options["seen"]) if "seen" in chosen else []
    seen = [opened for each in each_seen if not _is_empty(opened := _opened(each, exclude))]
    if isinstance(own, IndexCorpus):
        own.reader.require_full_form()
        reads_files = bool(tests) or sum(isinstance(s, RecordSource) for s in seen) < len(each_seen)
        _refuse_unused(chosen, reads_files)
    test_reading = {name: reading[name] for name in ReadingOptions.__annotations__}
    if tests and not isinstance(own, RecordSource):
        reading["field"], test_reading["field"] = _fields_of_each(own, tests, reading)
    compares_tokens = bool(chosen & {"near", "cut_repeats"})
    lender = next((each for each in (own, *seen) if isinstance(each, RecordSource)), None)
    if lender and not (compares_tokens and not chosen & TokenOptions.__annotations__.keys()):
        reading["documents"], lender = reading["documents"] or lender.rules.documents, None
    corpus, *earlier = (
        each if isinstance(each, RecordSource) else _files(each, reading, lender)
        for each in (own, *seen)
    )
    for path in set(tests) - {"-"}:  # fail before an index is built for nothing
        with file_errors("read", path):
            os.stat(path)
    for other in earlier if compares_tokens else ():
        _check_same_tokens(corpus, other)
    return Inputs(corpus, earlier, tests, test_reading)


def _each(given: Any) -> list[Any]:
    is_one = isinstance(given, (Index, str, bytes, os.PathLike)) or not isinstance(given, Iterable)
    return [given] if is_one else list(given)


def _opened(given: Any, exclude: list[str]) -> IndexCorpus | list[str]:
    """Open the input if it is an index, and otherwise return the paths of its files."""
    if isinstance(given, Index):
        return IndexCorpus(given)
    paths = as_paths(given)
    if not (indexes := [path for path in paths if _is_index(path, exclude)]):
        return paths
    if files := [path for path in paths if path not in indexes and os.path.exists(path)]:
        raise UsageError(
            f"{indexes[0]} is an index and {files[0]} is not; clean one of them, with the other as"
            f" {option('seen')}."
        )
    corpus = IndexCorpus(Index(paths))
    for folder in filter(os.path.isdir, paths):
        _check_nothing_is_missed(folder, corpus)
    return corpus


def _is_index(path: str, exclude: list[str]) -> bool:
    """Return whether a path is an index. As in every verb, a folder that holds one counts."""
    if not os.path.isdir(path):
        return is_index_name(path) or is_index(path)
    names = (file.name[1:] for file in files_in(Source(path, ""), exclude))
    return any(name == MANIFEST or is_index_name(name) for name in names if "/" not in name)


def _check_nothing_is_missed(folder: str, corpus: IndexCorpus) -> None:
    """Refuse a folder with unindexed files beside its indexes, which would be silently lost."""
    files = files_in(Source(folder, ""))
    others = [f for f in files if not (is_index_name(f.filename) or is_note(f.filename))]
    indexed = {step for name in corpus.sources() for step in name.split("/")} if others else set()
    for file in others:
        if file.filename not in indexed:
            raise CollectionError(
                f"{folder} holds indexes, and also files that they lack, such as {file}; name the"
                " indexes, or clean the files with "
                + worded('exclude="*.mmk".', "--exclude '*.mmk'.")
            )


def _is_empty(corpus: IndexCorpus | list[str]) -> bool:
    """Return whether it is only empty folders, as a folder of earlier shards is at first."""
    return isinstance(corpus, list) and all(
        os.path.isdir(path) and not any(files_in(Source(path, ""))) for path in corpus
    )


def _files(paths: list[str], reading: dict[str, Any], lender: RecordSource | None) -> FileCorpus:
    """Open files as a corpus. They take the text rules of any `lender`, to be comparable."""
    options = build_options(reading)
    found = find_inputs(paths, options)
    if lender:
        rules = rules_for(options, lender.rules.for_new_text())
        check_formats(found.inputs, rules)
        return FileCorpus(paths, found, Recipe(rules, lender.tokenizer, options))
    if indexes := [item.source for item in found.inputs if item.format == "index"]:
        raise UsageError(f"{indexes[0]} is an index in a subfolder; name the folder that holds it.")
    return FileCorpus(paths, found, recipe_for(found.inputs, options, USUAL_UNIT))


def _refuse_unused(chosen: set[str], reads_files: bool) -> None:
    for name in sorted(chosen & TokenOptions.__annotations__.keys()):
        raise UsageError(f"{option(name)} is for a corpus of files; an index keeps its own rules.")
    for name in () if reads_files else sorted(chosen & ReadingOptions.__annotations__.keys()):
        raise UsageError(
            f"{option(name)} says how to read files, so with an index it needs {option('against')}."
        )


def _fields_of_each(corpus: list[str], tests: list[str], reading: dict[str, Any]) -> list[Any]:
    """Divide the given fields between the corpus and the test files, by which has each.

    If either gets no field, it is read with the default one.
    """
    fields = fields_given(build_options(reading))
    if "-" in (*corpus, *tests) or not all(map(_can_be_read_twice, (*corpus, *tests))):
        return [reading["field"]] * 2
    had = [
        [f for f in fields if _has_field(paths, reading | {"field": f})]
        for paths in (corpus, tests)
    ]
    unknown = [field for field in fields if field not in had[0] + had[1]]
    return [had[0] + unknown, had[1] + unknown]  # the reader's error then lists the real fields


def _can_be_read_twice(path: str) -> bool:
    return os.path.isfile(path) or os.path.isdir(path) or not os.path.exists(path)


def _has_field(paths: list[str], reading: dict[str, Any]) -> bool:
    """Return whether the files have the field in `reading`, judging by their first records."""
    options = build_options(reading | {"errors": "replace"})
    try:
        return has_text_in(find_inputs(paths, options).inputs, options, reading["field"])
    except InputError:
        return False


def _check_same_tokens(corpus: RecordSource, seen: RecordSource) -> None:
    changes = [name for name in corpus.rules.differences(seen.rules) if name != "documents"]
    if (
        not changes
        and corpus.tokenizer != seen.tokenizer
        and not are_one_tokenizer(corpus.tokenizer or "", seen.tokenizer or "")
    ):
        changes = ["tokenizer"]
    if changes:
        raise CollectionError(
            f"{corpus.name} and {seen.name} differ in {option(changes[0])}, so their tokens cannot"
            " be compared."
        )
