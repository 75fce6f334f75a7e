"""The `clean` verb, which sets up the rules, the pipeline and the output from its options."""

import os
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from functools import cache
from itertools import chain, count
from pathlib import Path
from typing import Annotated, Any, Unpack

import numpy as np

from ..building.budget import plan_budget
from ..building.progress import Progress
from ..building.target import is_same_file
from ..contamination.judge import Judge
from ..errors import ArgumentsError, UsageError
from ..index import Index
from ..items import TestFiles
from ..messages import option
from ..sources.field_paths import USUAL_FIELD
from ..sources.options import UNIT
from ..storage.atomic_replace import working_folder
from ..storage.collection import is_index_name
from ..storage.compressed_output import replacing_packed
from ..storage.index_file import is_index
from ..support.argument_checks import PathLike, as_path, is_given
from ..support.failures import file_errors
from ..support.spool import Scratch
from ..verbs.answer import Answer
from ..verbs.option import Kind, Option
from ..verbs.signature import shows_keywords
from ..verbs.verb import verb
from .file_corpus import FileCorpus, save_pipes
from .file_output import FileOutput
from .folder_output import FolderOutput
from .index_corpus import IndexCorpus
from .index_output import IndexOutput
from .inputs import Inputs, open_inputs
from .ledger import Rule
from .options import CleaningOptions, cleaning_options, is_chosen, queries_in
from .output import Output
from .pipeline import Cutting, Pipeline
from .record_source import RecordSource, Workspace
from .removal_log import LOG
from .rules.against import Against
from .rules.drop import Drop
from .rules.duplicates import Duplicates
from .rules.near_duplicates import Near
from .rules.takedown import Takedown
from .summary import Cleaned, answer_for
from .writers.record_writer import Style, name_is_taken

SHARE_FOR_TABLES = 4  # tables get a quarter of the memory, and spill to disk beyond that
CUT_LENGTH, FOR_LETTERS = 50, 4


@shows_keywords
def clean(
    index: Annotated[
        Index | PathLike | Iterable[PathLike],
        Option(
            "An index, or files and folders.",
            "INDEX|CORPUS",
            Kind.INDEXES,
            several=True,
            argument=True,
        ),
    ],
    out: Annotated[
        PathLike,
        Option(
            "A file such as clean.jsonl.gz, a new .mmk, or a folder that ends in a slash.",
            "OUT",
            Kind.PATH,
            argument=True,
        ),
    ],
    **options: Unpack[CleaningOptions],
) -> Cleaned:
    """Write a copy of a corpus without what the options remove, and return a `Cleaned` summary.

    The corpus may be an index or files. `out` is a file, a new index or, if it ends in a slash, a
    folder. The keywords are the flags of `mmmonkey clean`. They apply in this order, each to what
    the earlier ones have left: `drop`, `drop_query`, `against`, `duplicates`, `near`,
    `cut_repeats`.
    """
    began, chosen = time.monotonic(), cleaning_options(options)
    inputs = open_inputs(index, chosen)
    output, cutting = _output(as_path(out), inputs, chosen), _cutting(inputs.corpus, chosen)
    with ExitStack() as stack:
        log = chosen["log"] is not None and Path(as_path(chosen["log"]))
        log_file = stack.enter_context(replacing_packed(log, LOG, inputs.paths)) if log else None
        stack.enter_context(file_errors("write", output.target))
        space = _workspace(inputs, output, chosen, stack)
        *seen, corpus = (_readable(each, space, chosen) for each in inputs.corpora)
        if isinstance(corpus, IndexCorpus):
            corpus.gives_records = output.gives_records
        rules = _rules(corpus, inputs, space, chosen)
        style = Style(
            _loose_field(corpus, chosen["out_field"]),
            chosen["out_field"],
            _bans(rules),
            space.scratch,
        )
        pipeline = Pipeline(corpus, seen, list(rules.values()), cutting, space, log_file)
        pipeline.run(output, style)
        names = {style.field()} if pipeline.has_loose else set()
        names |= {chosen["out_field"] or name for name in pipeline.fields}
    against, drop, takedown = (rules.get(name) for name in ("against", "drop", "drop_query"))
    return Cleaned(
        *pipeline.kept()[:2],
        removed=pipeline.removed(),
        items=against.items if against else 0,
        short_items=against.short_items if against else 0,
        field=names.pop() if len(names) == 1 and output.gives_records else None,
        original_text=not isinstance(corpus, IndexCorpus) or corpus.has_original_text,
        seconds=time.monotonic() - began,
        unmet_drops=drop.unmet() if drop else {},
        unmet_queries=takedown.unmet() if takedown else [],
        left_out=inputs.corpus.found.files_left_out()
        if isinstance(inputs.corpus, FileCorpus)
        else (),
        unjudged=dict(against.doubts) if against else {},
    )


def _output(out: str, inputs: Inputs, options: CleaningOptions) -> Output:
    target = Path(out)
    if options["log"] is not None and is_same_file(target, Path(as_path(options["log"]))):
        raise UsageError(f"The log needs another name than {target}.")
    kind: Callable[..., Output] = IndexOutput if is_index_name(out) else FileOutput
    if out.endswith(("/", os.sep)) or (target.is_dir() and not target.suffix):
        kind = FolderOutput
    if kind is IndexOutput and options["out_field"]:
        raise UsageError(f"An index has no fields for {option('out_field')} to name.")
    return kind(target, inputs.corpus, inputs.paths, options["overwrite"])


def _cutting(corpus: RecordSource, options: CleaningOptions) -> Cutting | None:
    traits, cut_at = corpus.rules.traits, options["cut_at"]
    if not options["cut_repeats"]:
        return None
    if not traits.takes_text and cut_at not in (None, "token"):
        raise UsageError(f"Ids have no {cut_at}s, so they are cut only at tokens.")
    usual = CUT_LENGTH * (FOR_LETTERS if traits.is_small else 1)
    return Cutting(int(options["cut_length"] or usual), cut_at or "line")


def _workspace(
    inputs: Inputs, output: Output, options: CleaningOptions, stack: ExitStack
) -> Workspace:
    has_files = any(isinstance(corpus, FileCorpus) for corpus in inputs.corpora)
    tokenizes = has_files or inputs.tests or (options["cut_repeats"] and not output.gives_records)
    extras = {"parquet"} if output.uses_arrow or inputs.has_columnar else set()
    tokenizer = inputs.corpus.tokenizer if tokenizes else None
    budget = plan_budget(options["memory"], options["threads"], extras, tokenizer)
    budget.tidy()
    # After freeing so large an array, glibc reuses the blocks' memory without zeroing it again.
    np.empty(min(budget.memory // 32, 30 << 20), np.uint8)
    tables = budget.memory // SHARE_FOR_TABLES
    folder = stack.enter_context(working_folder(output.target))
    scratch = stack.enter_context(closing(Scratch(folder, tables)))
    progress = stack.enter_context(closing(Progress(options["progress"])))
    return Workspace(budget._replace(memory=budget.memory - tables), scratch, folder, progress)


def _readable(corpus: RecordSource, space: Workspace, options: CleaningOptions) -> RecordSource:
    """Prepare a corpus for reading. Files of ids, or for a tokenizer, are indexed first."""
    if not isinstance(corpus, FileCorpus):
        return corpus
    if corpus.rules.traits.takes_ids:
        return IndexCorpus(corpus.index(space))
    if is_chosen(options) & {"against", "near", "cut_repeats"}:
        save_pipes(corpus.found.inputs, space.folder)
    return corpus


def _rules(
    corpus: RecordSource, inputs: Inputs, space: Workspace, options: CleaningOptions
) -> dict[str, Any]:
    """Create the chosen rules, keyed by option name, in the order in which they apply."""
    chosen, rules = is_chosen(options), dict[str, Rule]()
    if is_given(options["drop"]):
        rules["drop"] = Drop(options["drop"], corpus.sources)
    if "drop_query" in chosen and (queries := queries_in(options["drop_query"], corpus.rules)):
        rules["drop_query"] = Takedown(
            queries, corpus.reader if isinstance(corpus, IndexCorpus) else None
        )
    if inputs.tests:
        index = corpus.index(space)
        items = TestFiles(index, inputs.tests, inputs.test_reading).items()
        rule = options["similarity"], options["any_match"], options["min_length"]
        judge = Judge.of(index.reader, *rule, space.budget.threads)
        rules["against"] = Against(index.reader, items, judge, space.scratch)
    if options["duplicates"]:
        rules["duplicates"] = Duplicates(corpus.rules, space.scratch)
    if options["near"] is not None:
        rules["near"] = Near(float(options["near"]), space)
    return rules


def _bans(rules: dict[str, Any]) -> Callable[[Any], bool] | None:
    own = [rules[name] for name in ("drop", "drop_query") if name in rules]
    return (lambda value: any(rule.bans(value) for rule in own)) if own else None


def _loose_field(corpus: RecordSource, wanted: str | None) -> Callable[[], str]:
    """Return a function that chooses a name for the text field which no metadata uses.

    Finding such a name takes a pass over the corpus, so it is done only on demand.
    """

    @cache
    def field() -> str:
        if wanted is not None and corpus.has_key(wanted):
            raise name_is_taken(wanted)
        names = chain([USUAL_FIELD, "content"], (f"{USUAL_FIELD}_{n}" for n in count(2)))
        return wanted or next(name for name in names if not corpus.has_key(name))

    return field


@verb("crawl/ clean/ --duplicates --near 0.8", extends=clean, stand_in=None)
def answer(
    out: str,
    index: Iterable[list[str]] = (),
    unit: Annotated[str | None, UNIT._replace(usual="word")] = None,
    **options: Any,
) -> Answer:
    """Write the corpus again, without duplicates, leaks or more.

    A record that stays is written exactly as it came. The options remove what they name in the
    order below, each from what is left, and the first copy of a text stays.
    """
    paths = [path for each in index for path in each]
    if not paths:
        raise ArgumentsError(f"The output is missing; give one after {out}.")
    opened = Index(paths) if all(map(is_index, paths)) else None  # so that remarks can cite it
    cleaned = clean(opened or paths, out, unit=unit, progress=True, **options)
    return answer_for(cleaned, out, opened.reader if opened else None)
