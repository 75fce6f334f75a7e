"""Writing a cleaned corpus as a new index."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..building.derived_index import derived_from, kept_symbols
from ..building.options import build_options
from ..building.pipeline import Recipe, write_index
from ..building.symbol_cutter import KeptSymbols
from ..errors import CollectionError, DamagedIndexError, EmptyCorpusError, UsageError
from ..index import CorpusReader
from ..index.records.kept_positions import KeptPositions
from ..sources.json_text import exact_json
from ..storage.output_guard import INDEX, check_output
from ..storage.schema import USUAL_ORDER
from ..support.argument_checks import PathLike
from ..support.arrays import Array
from ..text.batch import Batch
from .block import Block
from .index_corpus import IndexCorpus
from .output import Output, refuse_replacing
from .record_source import RecordSource, Workspace
from .writers.index_batches import batch_of_symbols, batch_of_text
from .writers.record_writer import Style


class IndexOutput(Output):
    gives_records = False

    def __init__(
        self, target: Path, corpus: RecordSource, sources: list[PathLike], overwrite: bool
    ) -> None:
        super().__init__(target, sources)
        check_output(target, INDEX, sources)
        if not overwrite:
            refuse_replacing(target)
        self._corpus, self._order = corpus, USUAL_ORDER
        self._symbols: KeptSymbols | None = None
        if isinstance(corpus, IndexCorpus):
            _check_editions(reader := corpus.reader)
            self._order = reader.order

    def keep_rows(self, reader: CorpusReader, gone: Iterable[Array], space: Workspace) -> None:
        """Filter the old suffix array instead of sorting, as only whole documents are removed."""
        remains = KeptPositions(reader, space.scratch)
        for documents in gone:
            remains.remove(documents)
        self._symbols = kept_symbols(reader, remains.sieve())

    def render(self, block: Block, style: Style) -> Batch | None:
        if not len(block):
            return None
        header = block.header_text
        if style.bans and block.header.get("categories"):
            from .writers.arrow_batches import categories_to_keep

            header = exact_json(
                block.header | {"categories": categories_to_keep(block.header, style.bans)}
            )
        if self._symbols:
            return batch_of_symbols(block, header)
        return batch_of_text(block, header, self._corpus.rules)

    def write(self, rendered: Iterable[Any], style: Style, space: Workspace) -> None:
        corpus, batches = self._corpus, _with_their_heads(filter(None, rendered))
        options = build_options({"order": self._order})
        recipe = Recipe(corpus.rules, corpus.tokenizer, options)
        if isinstance(corpus, IndexCorpus):
            recipe = derived_from(corpus.reader, recipe)
        try:
            write_index(
                batches,
                recipe,
                self.target,
                space.budget,
                space.progress,
                self.sources,
                self._symbols,
            )
        except EmptyCorpusError:
            raise UsageError("No document would be left, and an index cannot be empty.") from None
        except UnicodeDecodeError as error:  # the text of files has been decoded already
            raise DamagedIndexError(corpus.name, "its original text is not UTF-8") from error


def _with_their_heads(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Make a text file start at its first remaining documents, if earlier ones were removed."""
    last = None
    for batch in batches:
        if batch.records and batch.records.is_continued and batch.source != last:
            batch = batch._replace(records=batch.records._replace(is_continued=False))
        yield batch
        last = batch.sources[-1] if batch.sources else batch.source


def _check_editions(reader: CorpusReader) -> None:
    if not reader.has_one_edition:
        raise CollectionError(
            f"The files of {reader.name} have text rules of different ages; first bring them up"
            " to date as one file, with `mmmonkey build`."
        )
