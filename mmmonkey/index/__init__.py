"""The boundary around the files: outside it, nothing reads a section or counts parts."""

from .index import Index, open, reader_of
from .readers.corpus_reader import CorpusReader

__all__ = ["CorpusReader", "Index", "open", "reader_of"]
