"""Every verb, by the job that it does. Each is declared in the module that bears its name."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .verbs.verb import Verb

MODULES_BY_JOB = {
    "Make and check an index": ["building.build", "search.info", "index.verify"],
    "Search": [
        "search.count",
        "search.next",
        "search.find",
        "search.collocates",
        "search.ngrams",
        "search.documents",
        "search.document",
        "server.serve",
    ],
    "Audit and clean": ["contamination.overlap", "search.repeats", "cleaning.clean"],
    "Find copies": ["copies.reuse", "copies.trace", "measures.novelty"],
    "Write and score text": ["generation.sample", "measures.score", "models.export"],
    "Measure": ["measures.entropy", "measures.compare", "search.concordance"],
    "Find words and their classes": [
        "structure.chunks.chunk",
        "structure.bags.bags",
        "structure.bags.upwrite",
        "structure.bags.downwrite",
        "structure.bags.compression",
    ],
}
MODULES = {each.rpartition(".")[2]: each for job in MODULES_BY_JOB.values() for each in job}


def verb_named(name: str) -> "Verb":
    """Only this verb is imported, so that a command starts quickly."""
    from .verbs.verb import DECLARED  # and NumPy, which the command must first set up

    return DECLARED[import_module(f"{__package__}.{MODULES[name]}").__name__]
