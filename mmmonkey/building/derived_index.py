"""What a build reuses from an open index in order to derive a new index from it."""

from collections.abc import Callable, Iterator

from ..index.readers.corpus_reader import CorpusReader
from ..support.arrays import Array
from ..text.batch import Batch
from .index_input import index_batches
from .pipeline import Recipe
from .reused_parts import FilteredPart
from .symbol_cutter import KeptSymbols


def derived_from(reader: CorpusReader, recipe: Recipe) -> Recipe:
    """Return a recipe that records the reader's files as the parents of the new index."""
    return recipe._replace(parents=[member.file for member in reader.members])


def kept_symbols(reader: CorpusReader, sieve: Array) -> KeptSymbols:
    """Arrange to reuse the symbols and sorted rows at the positions that `sieve` marks."""
    sifted = [FilteredPart(member.file, member.first_position, sieve) for member in reader.members]
    return KeptSymbols(reader.codec, reader.name, sifted)


def respelled_batches(
    reader: CorpusReader, words: Array, advance: Callable[[int], None]
) -> Iterator[Batch]:
    """Read the corpus back with `words[symbol]` in place of each token."""
    for member, table in zip(reader.members, reader.tables, strict=True):
        yield from index_batches(member.file, advance, words if table is None else words[table])
