"""What every kind of query does: it is compiled once for a corpus, and gives hits."""

from abc import ABC, abstractmethod

from ..readers.corpus_reader import CorpusReader
from ..readers.file_reader import FileReader
from .hit_stream import FileHits, HitStream, Scoring


class Query(ABC):
    """A kind of query says only where its hits are in one file. The verbs do all the rest."""

    scoring: Scoring | None = None  # if its hits carry a score
    wildcard_length: int | None = None  # if it matches every n-gram of one length

    def __init__(self, reader: CorpusReader) -> None:
        self.reader = reader

    @abstractmethod
    def hits_in(self, file: FileReader, is_context: bool, threads: int | None) -> FileHits:
        """The hits of a context must end with a whole token, which a tokenizer's need not."""

    def hits(self, is_context: bool = False, threads: int | None = None) -> HitStream:
        each = [self.hits_in(file, is_context, threads) for file in self.reader.members]
        return HitStream(self.reader, each, self.scoring)

    def hint_at(self, hits: HitStream) -> None:  # noqa: B027
        """Give a hint if the hits suggest that the query does not say what was meant."""
