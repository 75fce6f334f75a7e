"""The open index. Code outside this package does not read file sections or loop over parts."""

from .index import Index, open, reader_of
from .readers.corpus_reader import CorpusReader
from .readers.results import Document, Hit, Info, Row

__all__ = ["CorpusReader", "Document", "Hit", "Index", "Info", "Row", "open", "reader_of"]
