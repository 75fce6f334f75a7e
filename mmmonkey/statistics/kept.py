"""Arrays that take a pass over the corpus, and so are worked out only once."""

from collections.abc import Callable
from pathlib import Path
from weakref import WeakKeyDictionary

from ..arrays import Array
from ..index import Contents
from ..storage.sidefile import side_arrays
from ..storage.writing import Writer

WORTH_KEEPING = 2_000_000  # tokens; for fewer, the work takes a moment and leaves no file

_known: WeakKeyDictionary[Contents, dict[str, dict[str, Array]]] = WeakKeyDictionary()


def kept(contents: Contents, name: str, fill: Callable[[Writer], None]) -> dict[str, Array]:
    known = _known.setdefault(contents, {})
    if name not in known:
        others = len(contents.members) - 1
        beside = Path(contents.members[0].location) if contents.tokens >= WORTH_KEEPING else None
        label = f"and-{others}-more.{name}" if others else name
        known[name] = side_arrays(beside, label, contents.content_id, fill)
    return known[name]
