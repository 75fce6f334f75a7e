"""Reporting the files that are not read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

FILES_NAMED = 50  # the most files that a remark names for each reason


class LeftOut(NamedTuple):
    """A file of a folder or an archive that was not read."""

    path: str
    reason: str  # such as "is not text"
    advice: str = ""

    def describe(self) -> str:
        advice = "; " + self.advice if self.advice else ""
        return f"{self.path} {self.reason}" + advice + "."

    def warning(self) -> str:
        return f"{self.path} {self.reason}, so it is left out."


def remarks_on_left_out(files: Iterable[LeftOut]) -> Iterator[str]:
    by_reason = defaultdict(list)
    for file in files:
        by_reason[file.reason].append(file.path)
    for reason, paths in by_reason.items():
        more = f" and {len(paths) - FILES_NAMED:,} more" if len(paths) > FILES_NAMED else ""
        subject = "each" if len(paths) > 1 else "it"
        yield (f"Left out, as {subject} {reason}: {', '.join(paths[:FILES_NAMED])}{more}")
