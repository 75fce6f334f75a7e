"""The base class of queries. A query is compiled once for a corpus, and then yields hits."""

from ..readers.corpus_reader import CorpusReader
from ..readers.file_reader import FileReader
from .hit_stream import FileHits, HitStream, Scoring


class Query:
    """A compiled query. A subclass only finds its hits in one file, and the verbs do the rest."""

    scoring: Scoring | None = None  # set if its hits carry a score
    wildcard_length: int | None = None  # set if it matches every n-gram of one length

    def __init__(self, reader: CorpusReader) -> None:
        self.reader = reader

    def hits_in(self, file: FileReader, is_context: bool, threads: int | None) -> FileHits:
        """Return the hits in one file. With `is_context`, each must end at a token boundary.

        Otherwise, a hit among a tokenizer's tokens may end inside one.
        """
        raise NotImplementedError

    def hits(self, is_context: bool = False, threads: int | None = None) -> HitStream:
        each = [self.hits_in(file, is_context, threads) for file in self.reader.members]
        return HitStream(self.reader, each, self.scoring)

    def hint_at(self, hits: HitStream) -> None:
        """Give a hint if the hits suggest that the query does not say what was meant."""
