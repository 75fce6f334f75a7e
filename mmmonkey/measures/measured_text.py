"""Opening the texts to measure, which are indexes or files that are indexed temporarily."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any, NamedTuple, cast

from ..building.options import IndexingOptions
from ..building.target import names_collection
from ..errors import EmptyCorpusError, InputError, UsageError
from ..index import Index
from ..messages import option
from ..sources.options import TextOptions
from ..storage.collection import is_index_name
from ..storage.index_file import is_index
from ..support.argument_checks import PathLike, as_paths
from ..text.traits import TRAITS
from ..verbs.option import Kind, Option
from ..verbs.signature import keywords_of, refuse_unknown

TextSource = Index | PathLike | list[PathLike] | list[str]
TextSources = Index | PathLike | Iterable[TextSource] | Mapping[str, TextSource]


SOURCES = Option(
    "An index, or a text of any size.", "INDEX|TEXT", Kind.CORPORA, several=True, argument=True
)
PlotPath = Annotated[str | None, Option("Also draw a plot, as PNG, SVG or PDF.", "FILE", Kind.PATH)]


class MeasuredText(NamedTuple):
    name: str
    index: Index  # type: ignore[assignment]
    stored: bool  # true for an existing index, false for a temporary one
    paths: list[str]


@contextmanager
def opened(
    sources: TextSources, threads: int | None, options: Mapping[str, Any], text_unit: str = "char"
) -> Iterator[list[MeasuredText]]:
    """Open each source as an index. `options` and `text_unit` apply to those that must be built."""
    refuse_unknown(IndexingOptions, options)
    if isinstance(sources, Mapping):
        named = [(str(name), source) for name, source in sources.items()]
    else:
        several = isinstance(sources, Iterable) and not isinstance(sources, (str, bytes))
        each = cast(Iterable[TextSource], sources if several else [sources])
        named = [(_name(source), source) for source in each]
    if not named:
        raise UsageError("There is no text to measure.")
    ready = [isinstance(source, Index) or _holds_index(as_paths(source)) for _, source in named]
    rules = options.keys() & keywords_of(TextOptions).keys()
    if rules and all(ready):
        raise UsageError(
            f"An index keeps its own text rules, so {option(min(rules))} does not apply."
        )
    with ExitStack() as stack:
        indexes = (source for (_, source), is_ready in zip(named, ready, strict=True) if is_ready)
        if not TRAITS[text_unit].is_letter and (first := next(indexes, None)) is not None:
            info = (first if isinstance(first, Index) else stack.enter_context(Index(first))).info
            text_unit = info.unit if TRAITS[info.unit].is_letter else text_unit
        keywords = {**options, "threads": threads}
        texts = []
        for (name, source), is_ready in zip(named, ready, strict=True):
            if isinstance(source, Index):
                paths = list(map(str, source.reader.file_paths))
            else:
                paths = as_paths(source)
                built = Index(source) if is_ready else _built(name, source, text_unit, keywords)
                source = stack.enter_context(built)
            texts.append(MeasuredText(name, source, is_ready, paths))
        yield texts


@contextmanager
def _built(name: str, source: Any, text_unit: str, options: Mapping[str, Any]) -> Iterator[Index]:
    from ..building.build import build_as
    from ..building.temporary_index import temporary_path

    with temporary_path() as path:
        try:
            summary = build_as(text_unit, source, path, options)
        except EmptyCorpusError:
            raise InputError(f"{name} is empty: there is not one token in it.") from None
        for file in summary.left_out:
            warnings.warn(file.warning(), stacklevel=1)
        with Index(path) as index:
            yield index


def paths_of(texts: list[MeasuredText]) -> list[str]:
    return [path if path == "-" else os.path.abspath(path) for text in texts for path in text.paths]


def _name(source: TextSource) -> str:
    return source.reader.name if isinstance(source, Index) else ",".join(as_paths(source))


def _holds_index(paths: list[str]) -> bool:
    """Return whether all the paths are indexes. A damaged index still counts, and is not text."""
    return all(
        names_collection(Path(path))
        if os.path.isdir(path)
        else is_index_name(path) or is_index(path)
        for path in paths
    )
