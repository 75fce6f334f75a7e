"""`clean`."""

import os
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Unpack

import numpy as np

from ..building.budget import Budget, plan_budget
from ..building.progress import Progress
from ..building.targets import is_same_file, refuse_doubling
from ..errors import UsageError, WrongTypeError
from ..index import Contents, Index, contents_of
from ..index.caches import files_of
from ..index.remains import Remains
from ..index.selection import Where
from ..search.defaults import least_length
from ..search.items import Paths, TestFiles
from ..sources.options import ReadingOptions
from ..storage.guard import INDEX, PACKINGS, Kind, check_output
from ..storage.packed import replacing_packed
from ..support.checks import PathLike, as_path, import_extra, is_given, real_number, true_or_false
from ..support.failures import file_errors
from ..support.keywords import Keyword, keywords_of, shows_keywords, with_defaults
from ..support.spool import Scratch
from ..text.units import Query
from ..wording import option
from .indexing import check_editions, check_not_empty, is_cut_anew, write_new_index
from .jsonlines import JSON_LINES, write_json_lines
from .log import LOG, write_log
from .output import Output, check_text, field_for_text, was_given_as_ids
from .parquet import PARQUET, write_parquet
from .verdicts import Removed, Verdicts

WRITERS: dict[Kind, Callable[[Output], None]] = {
    JSON_LINES: write_json_lines,
    PARQUET: write_parquet,
    INDEX: write_new_index,
}
SHARE_FOR_TABLES = 4  # a quarter of the memory; what outgrows that lies on the disk


class CleaningOptions(ReadingOptions, total=False):
    """Those of `ReadingOptions` are for the test files."""

    duplicates: Annotated[bool, Keyword(False)]
    near: float | None
    cut_repeats: Annotated[bool, Keyword(False)]
    min_length: int | None
    against: Paths | None
    drop: Where | None
    drop_query: Query | Iterable[Query] | None
    log: PathLike | None
    out_field: str | None
    overwrite: Annotated[bool, Keyword(False)]
    memory: int | str | None
    threads: int | None
    progress: Annotated[bool, Keyword(False)]


class Cleaned(NamedTuple):
    documents: int  # that are left
    tokens: int
    removed: dict[str, Removed]  # by the options that were given, in the order of their work
    items: int  # of the test files
    short_items: int  # those with a field so short that it removes only a document of its own
    field: str | None  # that holds the text in each record
    original_text: bool  # whether the index has the corpus as it was given
    seconds: float
    unmet_drops: dict[str, list[str]]  # for each field of `drop`, the values that no document has
    unmet_queries: list[str | list[int]]  # those of `drop_query` that no document holds


@shows_keywords
def clean(index: Index, out: PathLike, **options: Unpack[CleaningOptions]) -> Cleaned:
    """Write the corpus as JSON Lines, Parquet or an index, less what the options remove.

    The keywords are the flags of `mmmonkey clean`. They work in this order, each on what those
    before it have left: `drop`, `drop_query`, `against`, `duplicates`, `near`, `cut_repeats`.
    """
    began, contents, chosen = time.monotonic(), contents_of(index), _checked(options)
    length = least_length(contents, chosen["min_length"])
    contents.require_full_form()
    target = Path(as_path(out))
    log = None if chosen["log"] is None else Path(as_path(chosen["log"]))
    kind, tests = _kind_of(target), _test_files(index, chosen)
    sources: list[PathLike] = [*files_of(contents), *(tests.paths if tests else ())]
    _check_targets(contents, target, kind, sources, chosen)
    as_given = contents.is_as_given or was_given_as_ids(contents) or contents.rules.traits.is_raw
    if kind is not INDEX and not as_given:
        check_text(contents)
    field = "" if kind is INDEX else field_for_text(contents, chosen["out_field"])
    budget = _budget(contents, kind, tests, chosen)
    tables = budget.memory // SHARE_FOR_TABLES
    with ExitStack() as stack:
        progress = stack.enter_context(closing(Progress(chosen["progress"])))
        log_file = stack.enter_context(replacing_packed(log, LOG, sources)) if log else None
        with file_errors("write", target):
            scratch = stack.enter_context(closing(Scratch(target.resolve().parent, tables)))
            remains = Remains(contents, scratch, budget.threads, progress.advance, traced=bool(log))
            progress.stage("Searching")
            verdicts = _judge(remains, scratch, tests, length, chosen)
        documents = contents.documents - sum(each.documents for each in verdicts.removed.values())
        if kind is INDEX:
            check_not_empty(documents)
        if log_file:
            progress.stage("Logging")
            write_log(verdicts, log_file)
        rest = budget._replace(memory=budget.memory - tables)
        WRITERS[kind](Output(remains, target, sources, field, rest, progress))
    return Cleaned(
        documents=documents,
        tokens=contents.tokens - sum(each.tokens for each in verdicts.removed.values()),
        removed=verdicts.removed,
        items=verdicts.items,
        short_items=verdicts.short_items,
        field=field or None,
        original_text=as_given,
        seconds=time.monotonic() - began,
        unmet_drops=verdicts.unmet_drops,
        unmet_queries=verdicts.unmet_queries,
    )


def _judge(
    remains: Remains,
    scratch: Scratch,
    tests: TestFiles | None,
    length: int,
    options: CleaningOptions,
) -> Verdicts:
    verdicts = Verdicts(remains, scratch)
    if is_given(options["drop"]):
        verdicts.drop(options["drop"])
    verdicts.drop_query(_queries(options["drop_query"]))
    if tests:
        verdicts.against(tests.items(), length)
    if options["duplicates"]:
        verdicts.duplicates()
    if options["near"] is not None:
        verdicts.near(options["near"], length)
    if options["cut_repeats"]:
        verdicts.cut_repeats(length)
    return verdicts


def _checked(given: Mapping[str, Any]) -> CleaningOptions:
    options = with_defaults(CleaningOptions, given)
    for name in "duplicates", "cut_repeats", "overwrite":
        true_or_false(name, options.get(name))
    if options["near"] is not None and not 0 < real_number("share", options["near"]) <= 1:
        raise UsageError(
            option("near") + f" takes a share above 0 and up to 1, not {options['near']}."
        )
    if not isinstance(options["out_field"], str | None) or options["out_field"] == "":
        raise WrongTypeError(option("out_field") + " takes the name of a field.")
    return options


def _queries(given: Any) -> list[Query]:
    """One, or a list of them."""
    if given is None:
        return []
    queries = list(given) if np.iterable(given) and not isinstance(given, (str, bytes)) else [given]
    return [queries] if queries and isinstance(queries[0], (int, np.integer)) else queries


def _test_files(index: Index, options: Mapping[str, Any]) -> TestFiles | None:
    reading = keywords_of(ReadingOptions)
    if is_given(options["against"]):
        return TestFiles(index, options["against"], {name: options[name] for name in reading})
    for name, keyword in reading.items():
        if isinstance(options[name], np.ndarray) or options[name] not in (keyword.default, ()):
            raise UsageError(
                option(name)
                + " says how to read test items, so it needs "
                + option("against")
                + "."
            )
    return None


def _kind_of(target: Path) -> Kind:
    name = Path(target.name.lower())
    for kind in WRITERS:
        unpacked = Path(name.stem) if kind.packs and name.suffix in PACKINGS else name
        if unpacked.suffix in kind.endings:
            return kind
    raise UsageError(
        f"The name {target} does not say what to write; end it in .jsonl, which .gz or .zst may"
        " follow, in .parquet or in .mmk."
    )


def _check_targets(
    contents: Contents, target: Path, kind: Kind, sources: list[PathLike], options: CleaningOptions
) -> None:
    check_output(target, kind, sources)
    if options["log"] and is_same_file(target, Path(as_path(options["log"]))):
        raise UsageError(f"The log needs another name than {target}.")
    # Nothing tells an earlier output from the corpus itself, or from another.
    if target.exists() and target.stat().st_size and not options["overwrite"]:
        raise UsageError(
            f"{target} exists, and is replaced only with " + option("overwrite", True) + "."
        )
    if kind is PARQUET:
        import_extra("pyarrow", "parquet")
    if kind is INDEX:
        check_editions(contents)
        for folder in filter(os.path.isdir, contents.paths):
            refuse_doubling(Path(folder), target)
        if options["out_field"]:
            raise UsageError("An index has no fields for " + option("out_field") + " to name.")


def _budget(
    contents: Contents, kind: Kind, tests: TestFiles | None, options: CleaningOptions
) -> Budget:
    extras = {"parquet"} if kind is PARQUET or (tests and tests.has_columnar) else set()
    tokenizes = tests or options["drop_query"] is not None
    tokenizes = tokenizes or (kind is INDEX and options["cut_repeats"] and is_cut_anew(contents))
    tokenizer = next(contents.files())[0].tokenizer() if tokenizes else None
    return plan_budget(options["memory"], options["threads"], extras, tokenizer)
