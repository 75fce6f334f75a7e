"""A cache, in memory and in side files, of arrays that take a pass over the corpus to compute."""

import os
from collections.abc import Callable
from threading import Lock
from weakref import WeakKeyDictionary

from ...storage.section_writer import SectionWriter
from ...storage.side_file import side_arrays
from ...support._pages import Checked
from ...support.failures import Stored
from .corpus_reader import CorpusReader

WORTH_KEEPING = 2_000_000  # tokens; a smaller corpus is quick to scan, and gets no side file
SIDE_FILE = "a .stats file beside it, which should be deleted,"  # as an error names one

_known: WeakKeyDictionary[CorpusReader, dict[str, dict[str, Checked]]] = WeakKeyDictionary()
# The key includes the process id, as a fork may copy a held lock without the thread that holds it.
_locks: dict[tuple[int, str, str], Lock] = {}


def kept(
    reader: CorpusReader, name: str, fill: Callable[[SectionWriter], None]
) -> dict[str, Checked]:
    known = _known.setdefault(reader, {})
    with _locks.setdefault((os.getpid(), reader.content_id, name), Lock()):
        damaged = any(a.pages and a.pages.damaged for a in known.get(name, {}).values())
        if damaged or name not in known:
            others = len(reader.members) - 1
            label = f"and-{others}-more.{name}" if others else name
            indexes = reader.file_paths if reader.tokens >= WORTH_KEEPING else []
            arrays = side_arrays(indexes, label, reader.content_id, fill, anew=damaged)
            known[name] = Stored(arrays)
    return known[name]
