"""How much memory and disk a build may take, and what it does with them."""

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
# Measured, with some to spare.
INTERPRETER = 56 * MIB
UNTOUCHED = 96 * MIB  # stacks and buffers, which `ulimit -d` counts though they take no memory
EXTRAS = {"tokenizer": 256 * MIB, "parquet": 192 * MIB}
TOKENIZING = 128 * MIB  # of the tokenizer's, what the text under way takes
LEAST = 92 * MIB  # which leaves 32 MiB of room
READING_THREAD = 12 * MIB
SPARE = 0.04  # for the allocator
SHARE_OF_AVAILABLE = 0.8  # the rest caches the tokens
MERGING_THREAD = 24 * MIB
SHARE_OF_CACHE = 0.7  # for the tokens; the runs and the new columns pass through the rest
LEAST_CACHE = 16 * MIB


class Budget(NamedTuple):
    memory: int  # for arrays whose size is ours to choose
    threads: int

    def tidy(self) -> None:
        """Keep what one stage freed from counting against the next."""
        return_freed_memory(max(self.memory // 50, 6 * MIB))

    def page_cache(self) -> int:
        """The bytes of a file that can stay cached beside a merge, as things are now."""
        free = available_memory() - min(self.memory // 2, self.threads * MERGING_THREAD)
        return max(int(free * SHARE_OF_CACHE), LEAST_CACHE)

    @property
    def vocabulary(self) -> int:
        return self.memory // 3

    @property
    def reading_threads(self) -> int:
        return max(min(self.threads, self.memory // 2 // READING_THREAD), 1)


def column_bytes(rows: int) -> float:
    """What so many rows take in the file."""
    return rows * (1.58 + suffix_bits(rows) / 8)


def working_bytes(rows: int) -> float:
    """What they take on disk besides, as runs, unless much of the text is duplicates."""
    return rows * 4.5


def least_memory(extras: set[str], tokenizer: str | None = None) -> int:
    """For a build that loads these libraries, and the tokenizer with this JSON."""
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
    """Bytes, from `2G` or `2GiB` (powers of 1024) or `2GB` (of 1000)."""
    if not isinstance(size, str):
        return whole_number("memory", size, 0)
    found = re.fullmatch(r"\s*([0-9]{1,18}(?:\.[0-9]+)?)\s*([KMGT]?)(IB|B|)\s*", size.upper())
    if not found:
        raise UsageError(f"{option('memory')} takes a size such as 500M or 2G, not {size!r}.")
    power = " KMGT".index(found[2] or " ")
    return int(float(found[1]) * (1000 if found[3] == "B" else 1024) ** power)


def check_disk(writer: SectionWriter, needed: float, in_all: float) -> None:
    """Refuse if the draft cannot grow to `needed` bytes, on its way to about `in_all`."""
    folder = Path(writer.file.name).parent
    free = shutil.disk_usage(folder).free + disk_taken(writer.file.fileno())
    if needed > free:
        raise BudgetError(
            f"There is too little space in {folder}: the build needs about"
            f" {max(needed, in_all) / 1e6:,.1f} MB, and {free / 1e6:,.1f} MB is free."
        )
