"""The section that holds a checksum for each page of the file before it."""

from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256

import numpy as np

from ..support._pages import Pages, page_count, sum_pages
from ..support.arrays import Array
from ..support.system.limits import usable_cores
from ..support.threads import in_parallel, slices
from .header import Section
from .schema import PAGE_SUMS

STEP = 1 << 12  # pages


def page_sums(data: memoryview, sections: Sequence[Section]) -> Iterator[Array]:
    """Yield the page checksums, in pieces, of a file that so far holds these sections."""
    seed, tasks = _seed(sections), slices(page_count(len(data)), STEP)
    return in_parallel(lambda t: sum_pages(data, seed, t.start, t.stop), tasks, usable_cores())


def pages_of(
    data: memoryview,
    sections: Sequence[Section],
    error: Callable[[str], Exception],
    twin: Pages | None = None,
) -> Pages:
    """Return the `Pages` for a whole file's mapping. `error` makes an exception from a message."""

    def at(offset: int) -> Exception:
        if offset < 0:
            return error("its rows do not lead through its tokens")
        return error(f"the page at byte {offset:,} does not match its checksum")

    if not sections or sections[-1].name != PAGE_SUMS:
        return Pages(data, None, 0, at, twin)
    *others, table = sections
    sums = np.frombuffer(data[table.extent], table.type)
    return Pages(data[: table.offset], sums, _seed(others), at, twin)


def _seed(sections: Sequence[Section]) -> int:
    """Derive the checksums' seed from the directory.

    A page from another file then fails verification, even if its checksum was copied with it.
    """
    return int.from_bytes(sha256(b"".join(s.checksum for s in sections)).digest()[:8], "little")
