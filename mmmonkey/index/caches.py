"""Arrays that take a pass over the corpus, and so are worked out only once."""

import os
from collections.abc import Callable
from pathlib import Path
from threading import Lock
from weakref import WeakKeyDictionary

from ..storage.sidefile import side_arrays
from ..storage.writing import Writer
from ..support._pages import Checked
from ..support.failures import Stored
from . import Contents

WORTH_KEEPING = 2_000_000  # tokens; for fewer, the work takes a moment and leaves no file
SIDE_FILE = "a .stats file beside it, which should be deleted,"  # as an error names one

_known: WeakKeyDictionary[Contents, dict[str, dict[str, Checked]]] = WeakKeyDictionary()
# By process too: a fork may copy a lock that is held, without the thread that would free it.
_locks: dict[tuple[int, str, str], Lock] = {}


def kept(contents: Contents, name: str, fill: Callable[[Writer], None]) -> dict[str, Checked]:
    known = _known.setdefault(contents, {})
    with _locks.setdefault((os.getpid(), contents.content_id, name), Lock()):
        damaged = any(a.pages and a.pages.damaged for a in known.get(name, {}).values())
        if damaged or name not in known:
            others = len(contents.members) - 1
            label = f"and-{others}-more.{name}" if others else name
            indexes = files_of(contents) if contents.tokens >= WORTH_KEEPING else []
            arrays = side_arrays(indexes, label, contents.content_id, fill, anew=damaged)
            known[name] = Stored(arrays)
    return known[name]


def files_of(contents: Contents) -> list[Path]:
    """The sources of whatever is made from an index."""
    return [Path(member.location) for member in contents.members]
