"""A memory-mapped suffix array that counts n-grams, samples text and gives entropy."""

from importlib import import_module

# Names load when they are first used, so that a query never waits for the build's libraries.
_NAMES = {
    "building.entry": "build build_from",
    "errors": (
        "BudgetError ClusterError CollectionError DamagedIndexError EmptyCorpusError Error"
        " FileError ForeignFileError InputError MissingExtraError NewerIndexError"
        " ReplacedIndexError SamplingError TruncatedIndexError UsageError WrongTypeError"
    ),
    "index": "Index open",
    "models.arpa": "arpa_words export",
    "models.base": "Distribution Model Score TokenScores",
    "models.infinity": "Infinity",
    "models.smoothed": "Fallback KneserNey",
    "results": "Document Hit Info Matches Next Row Summary",
    "monkeys.drawing": "Sample",
    "sampling": "sample samples stream",
    "structure.bagfile": "Bag read_bags save_bags",
    "structure.chunking": "Chunker chunk",
    "structure.compression": "Cost compression",
    "structure.finding": "bags",
    "structure.marking": "Marks",
    "structure.model": "BagModel",
    "structure.rewriting": "downwrite upwrite",
    "search.documents": "count_documents find_documents",
    "search.hits": "Hits find",
    "items": "read_items",
    "search.ngrams": "Ngram ngrams",
    "search.overlap": "Overlap OverlapSummary Span overlap overlap_summary",
    "search.repeats": "Repeat Repeats repeats",
    "search.report": "write_report",
    "workbench.comparing": "Comparison OrderComparison Telling compare compare_orders",
    "statistics.entropy": "Entropy entropy entropy_profile",
    "workbench.plots": "plot",
    "workbench.table": "TextEntropy entropy_table",
    "tables": "Table",
    "verification": "verify",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
