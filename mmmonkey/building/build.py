"""Building an index, from files or from documents in memory."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Unpack

from ..errors import ArgumentsError, EmptyCorpusError, UsageError
from ..sources.in_memory import InMemory
from ..sources.infinigram import USUAL_VERSION
from ..sources.input_finder import FoundInputs, find_inputs
from ..sources.text_rules import rules_for
from ..storage.output_guard import INDEX, refuse_output
from ..support.argument_checks import PathLike, as_path
from ..text.rules import Rules
from ..text.units import TextOrIds
from ..verbs.answer import Answer
from ..verbs.option import Kind, Option
from ..verbs.signature import shows_keywords
from ..verbs.verb import verb
from .budget import plan_budget
from .build_command import build_command
from .cluster_build import build_shards
from .input_batches import extras_for, files_behind, input_batches
from .options import BuildOptions, build_options
from .pipeline import Recipe, write_index
from .progress import Progress
from .recipe_choice import chosen_tokenizer, recipe_for
from .summary import Summary, remarks_on_build
from .target import Target, refuse_replacing


@shows_keywords
def build(
    inputs: Annotated[
        PathLike | Iterable[PathLike],
        Option(
            "A file, a folder, an archive, or - for standard input.",
            "INPUT",
            Kind.PATH,
            several=True,
            argument=True,
        ),
    ],
    target: Annotated[
        PathLike,
        Option(
            "The index to write. On a cluster, it is a folder.",
            "INDEX.mmk",
            Kind.PATH,
            argument=True,
        ),
    ],
    **options: Unpack[BuildOptions],
) -> Summary:
    """Build an index of files and folders as one corpus, and return a `Summary`.

    The input `-` is standard input. The keywords are the flags of `mmmonkey build`. `progress=True`
    shows a progress bar on a terminal.
    """
    return build_as("char", inputs, target, options)


def build_as(
    text_unit: str,
    inputs: PathLike | Iterable[PathLike],
    target: PathLike,
    options: Mapping[str, Any],
) -> Summary:
    """Build as `build` does, with `text_unit` as the default unit for text."""
    chosen, path = build_options(options), Path(as_path(target))
    found = find_inputs(inputs, chosen, Target(path))
    _check_target(found, chosen, path)  # fail before a tokenizer is downloaded
    try:
        summary = _build_found(found, recipe_for(found.inputs, chosen, text_unit), path)
    except EmptyCorpusError as error:
        if not error.skipped:
            found.complain_if_all_left_out()
        raise
    if any(item.format == "infini-gram" for item in found.inputs):
        summary = summary._replace(
            infini_gram_version=chosen["infini_gram_version"] or USUAL_VERSION
        )
    return summary._replace(
        ignored=found.ignored, left_out=found.files_left_out(), markup=found.markup
    )


def _check_target(found: FoundInputs, options: BuildOptions, target: Path) -> None:
    indexes = [item.source.path for item in found.inputs if item.format == "index"]
    if indexes and not options["overwrite"]:
        refuse_replacing(indexes, target)
    if options["scheduler"] is None:
        refuse_output(target, INDEX, files_behind(found.inputs, options, target))


def _build_found(found: FoundInputs, recipe: Recipe, target: Path) -> Summary:
    options = recipe.options
    progress = Progress(options["progress"])
    if options["scheduler"] is not None:
        return build_shards(found, recipe, target, progress)
    budget = plan_budget(
        options["memory"], options["threads"], extras_for(found.inputs, recipe), recipe.tokenizer
    )
    progress.stage("Reading", sum(item.source.size() for item in found.inputs))
    batches = input_batches(found.inputs, recipe, progress.advance, found.left_out.append)
    sources = files_behind(found.inputs, options, target)
    return write_index(batches, recipe, target, budget, progress, sources)


@shows_keywords
def build_from(
    texts: Iterable[TextOrIds | Mapping[str, Any] | None],
    target: PathLike,
    **options: Unpack[BuildOptions],
) -> Summary:
    """Build an index in which each string, array of token ids or record is one document.

    A record is a mapping: `field` names the key that holds its text, and its other keys become
    metadata. The keywords are those of `build`.
    """
    chosen, path = build_options(options), Path(as_path(target))
    if chosen["scheduler"] is not None:
        raise UsageError("Workers can only read files, so build_from takes no scheduler.")
    documents = InMemory(texts, chosen)
    tokenizer = chosen_tokenizer(chosen)
    recipe = Recipe(rules_for(chosen, Rules(unit=documents.usual_unit)), tokenizer, chosen)
    batches = documents.batches(recipe.rules)
    budget = plan_budget(chosen["memory"], chosen["threads"], extras_for([], recipe), tokenizer)
    progress = Progress(chosen["progress"])
    progress.stage("Reading")
    return write_index(batches, recipe, path, budget, progress, files_behind([], chosen, path))


@verb("book.txt words.mmk --unit word --lowercase", extends=build, formats=())
def answer(target: str, inputs: Iterable[str] = (), **options: Any) -> Answer:
    """Sort a corpus into an index file."""
    if not inputs:
        raise ArgumentsError(f"The output is missing; try `{build_command([target], {})}`.")
    summary = build(inputs, target, progress=True, **options)
    return Answer(remarks=remarks_on_build(target, summary))
