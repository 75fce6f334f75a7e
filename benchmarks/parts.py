"""The kernel corpus as GPT-2 ids, in 1, 4 and 16 parts."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

import mmmonkey

from . import corpora
from .engines import draw
from .measure import MMMONKEY, Row, agree, best, command, duration, per_call, within

BUDGETS = ["8G", "290M", "107M"]


def rows(folder: Path) -> Iterator[Row]:
    source, path = corpora.kernel_ids(), folder / "ids.mmk"
    queries, expected = draw(np.fromfile(source, "<u2"), 50_000, 5).tolist(), None
    for budget in BUDGETS:
        flags = "--dtype", "uint16", "--separator", corpora.SEPARATOR, "--memory", budget
        build = command(MMMONKEY, "build", source, path, *flags)
        with mmmonkey.open(path) as index:
            parts = index.info.parts
            latency, counts = per_call(index.count, queries)
            seconds, profile = best(lambda index=index: mmmonkey.entropy_profile(index, 8), 2)
        found = counts, [(row.distinct, round(row.conditional, 9)) for row in profile]
        agree("one sort and parts", found, expected := expected or found)
        layout = f"`--memory {budget}`, {parts} part{'s' * (parts > 1)}"
        yield Row(f"Count a 5-gram, {layout}", duration(latency), "", "")
        yield within(f"Entropy, orders 1 to 8, {layout}", seconds, "its build", build.seconds, 0.5)
