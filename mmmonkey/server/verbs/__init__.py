"""For each verb: the keywords that a request may have, and the rows that answer it."""

from . import measuring, modelling, searching
from .base import Verb

__all__ = ["VERBS", "Verb"]

VERBS: dict[str, type[Verb]] = {
    "info": searching.Info,
    "verify": searching.Verify,
    "count": searching.Count,
    "next": searching.Next,
    "find": searching.Find,
    "collocates": searching.Collocates,
    "documents": searching.Documents,
    "document": searching.Document,
    "concordance": searching.Concordance,
    "ngrams": searching.Ngrams,
    "repeats": searching.Repeats,
    "overlap": searching.Overlap,
    "sample": modelling.Sample,
    "score": modelling.Score,
    "entropy": measuring.Entropy,
    "compare": measuring.Compare,
    "chunk": measuring.Chunk,
    "bags": measuring.BagsOfWords,
    "compression": measuring.Compression,
    "downwrite": measuring.Downwrite,
}
