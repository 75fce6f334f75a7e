"""The whole kernel corpus as letters, queried in little memory."""

import json
from collections.abc import Iterator
from pathlib import Path

from . import corpora
from .measure import MMMONKEY, Row, agree, command, duration

LIMIT = 500_000_000


def rows(folder: Path) -> Iterator[Row]:
    source, index = corpora.kernel(), folder / "kernel.mmk"
    run = command(MMMONKEY, "build", source, index)
    yield Row("`build`, 1.2 GB of letters", duration(run.seconds), "", f"{run.peak / 1e6:,.0f} MB")
    for verb, *arguments in [
        ("count", "spin_lock_irqsave"),
        ("next", "spin_", "--top", "5"),
        ("sample", "-n", "5"),
        ("entropy", "-n", "1-12"),
        ("entropy", "-n", "1000"),
    ]:
        run = command(MMMONKEY, verb, index, *arguments, "--json", data_limit=LIMIT)
        if verb == "count":
            expected = source.read_bytes().count(arguments[0].encode())
            agree("count", json.loads(run.output)["count"], expected)
        work = f"`{verb} {' '.join(arguments)}`"
        yield Row(work, duration(run.seconds), "", f"{run.peak / 1e6:,.0f} MB", "in 500 MB", True)
