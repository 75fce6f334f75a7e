"""The rows of `documents`."""

from collections.abc import Iterable

from ..index import Index
from ..search.documents import find_documents
from ..text.units import TextOrIds
from .queries import parse_query
from .rows import Fields, Rows


def document_rows(
    index: Index,
    all_of: Iterable[str] = (),
    any_of: Iterable[str] = (),
    none_of: Iterable[str] = (),
    *,
    within: int | None = None,
    limit: int | None = None,
    count: bool = False,
) -> Rows:
    """How many documents match, and the origins of the first few; or, with `count`, that number."""

    def parsed(texts: Iterable[str]) -> list[TextOrIds]:
        return [parse_query(index, text) for text in texts]

    def row(number: int) -> Fields:
        source, line, metadata = index.origin(number)
        return {"document": number, "source": source, "line": line, "metadata": metadata}

    numbers = find_documents(index, parsed(all_of), parsed(any_of), parsed(none_of), within)
    if count:
        return Rows(["documents"], [{"documents": len(numbers)}])
    rows = map(row, map(int, numbers[:limit]))
    return Rows(["document", "source", "line", "metadata"], rows, {"total": len(numbers)})
