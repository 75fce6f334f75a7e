"""The memory and disk space that a build may use, and how it divides them among its stages."""

import re
import shutil
from pathlib import Path
from typing import NamedTuple

from ..errors import BudgetError, UsageError
from ..messages import option
from ..storage.section_writer import SectionWriter
from ..suffixes._part import suffix_bits
from ..support.argument_checks import whole_number
from ..support.system.files import disk_taken
from ..support.system.limits import available_memory, data_limit
from ..support.system.process import return_freed_memory
from ..support.threads import thread_count

MIB = 1 << 20
# These sizes were measured, and include a margin.
INTERPRETER = 56 * MIB
UNTOUCHED = 96 * MIB  # stacks and buffers, which `ulimit -d` counts though they take no memory
EXTRAS = {"tokenizer": 256 * MIB, "parquet": 192 * MIB}
TOKENIZING = 128 * MIB  # the part of the tokenizer's allowance that text in progress takes
LEAST = 92 * MIB  # the smallest budget, which leaves 32 MiB of working memory
READING_THREAD = 12 * MIB
SPARE = 0.04  # the fraction that is reserved for the allocator's overhead
SHARE_OF_AVAILABLE = 0.8  # the rest is left to the page cache, for the tokens
MERGING_THREAD = 24 * MIB
SHARE_OF_CACHE = 0.7  # for the tokens; the runs and the new columns pass through the rest
LEAST_CACHE = 16 * MIB


class Budget(NamedTuple):
    memory: int  # for arrays whose size is ours to choose
    threads: int

    def tidy(self) -> None:
        """Return freed memory to the system, so that it does not count against the next stage."""
        return_freed_memory(max(self.memory // 50, 6 * MIB))

    def page_cache(self) -> int:
        """Return how many bytes of a file could stay cached during a merge that began now."""
        free = available_memory() - min(self.memory // 2, self.threads * MERGING_THREAD)
        return max(int(free * SHARE_OF_CACHE), LEAST_CACHE)

    @property
    def vocabulary(self) -> int:
        return self.memory // 3

    @property
    def reading_threads(self) -> int:
        return max(min(self.threads, self.memory // 2 // READING_THREAD), 1)


def column_bytes(rows: int) -> float:
    """Estimate the bytes that this many rows of the suffix array take in the index file."""
    return rows * (1.58 + suffix_bits(rows) / 8)


def working_bytes(rows: int) -> float:
    """Estimate the temporary disk space for the sorted runs, if the text has few duplicates."""
    return rows * 4.5


def least_memory(extras: set[str], tokenizer: str | None = None) -> int:
    """Return the smallest budget for a build that loads these libraries and tokenizer JSON."""
    sizes = {extra: EXTRAS[extra] for extra in extras}
    if tokenizer is not None:
        # A Unigram model keeps a trie of its entries' bytes.
        per_byte = 40 if '"unk_id":' in tokenizer else 24
        loaded = per_byte * len(tokenizer.encode()) // MIB * MIB
        sizes["tokenizer"] = max(EXTRAS["tokenizer"], loaded + TOKENIZING)
    return LEAST + sum(sizes.values())


def plan_budget(
    memory: int | str | None, threads: int | None, extras: set[str], tokenizer: str | None = None
) -> Budget:
    least = least_memory(extras, tokenizer)
    if memory is None:
        available = available_memory()
        total = max(int(available * SHARE_OF_AVAILABLE), min(available, least))
        complaint = f"Only {available // MIB}M of memory is available"
    else:
        total, complaint = parse_size(memory), f"{option('memory', memory)} is too small"
    if total < least:
        raise BudgetError(complaint + f": this build needs at least {least // MIB}M.")
    if limit := data_limit():
        total = min(total, limit - UNTOUCHED)
        if total < least:
            needed = (least + UNTOUCHED) // MIB
            raise BudgetError(f"`ulimit -d` is too low: this build needs at least {needed}M.")
    libraries = least - LEAST
    working = int((total - libraries) * (1 - SPARE)) - INTERPRETER
    return Budget(working, min(thread_count(threads), max(working // (16 * MIB), 2)))


def parse_size(size: int | str) -> int:
    """Convert a size to bytes. `2G` and `2GiB` use powers of 1024, and `2GB` powers of 1000."""
    if not isinstance(size, str):
        return whole_number("memory", size, 0)
    found = re.fullmatch(r"\s*([0-9]{1,18}(?:\.[0-9]+)?)\s*([KMGT]?)(IB|B|)\s*", size.upper())
    if not found:
        raise UsageError(f"{option('memory')} takes a size such as 500M or 2G, not {size!r}.")
    power = " KMGT".index(found[2] or " ")
    return int(float(found[1]) * (1000 if found[3] == "B" else 1024) ** power)


def check_disk(writer: SectionWriter, needed: float, in_all: float) -> None:
    """Raise if the file cannot grow to `needed` bytes. `in_all` estimates its final need."""
    folder = Path(writer.file.name).parent
    free = shutil.disk_usage(folder).free + disk_taken(writer.file.fileno())
    if needed > free:
        raise BudgetError(
            f"There is too little space in {folder}: the build needs about"
            f" {max(needed, in_all) / 1e6:,.1f} MB, and {free / 1e6:,.1f} MB is free."
        )
