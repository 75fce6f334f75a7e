"""A progress bar that appears only on a terminal, and only after a short delay."""

import sys
import time
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm

PATIENCE = 1.0  # seconds before the bar appears


class Progress:
    def __init__(self, wanted: bool) -> None:
        shown = wanted and sys.stderr is not None and sys.stderr.isatty()
        self._due = time.monotonic() + PATIENCE if shown else float("inf")
        self._bar: tqdm[NoReturn] | None = None
        self.stage("")

    def stage(self, name: str, total: int = 0) -> None:
        self.close()
        self._name, self._total, self._done = name, total, 0
        self.advance()

    def advance(self, amount: int = 0) -> None:
        self._done += amount
        if self._bar is not None:
            self._bar.update(amount)
        elif time.monotonic() > self._due:
            from tqdm import tqdm

            measured = "{percentage:3.0f}%|{bar}| {elapsed}, {remaining} left"
            self._bar = tqdm(
                desc=self._name,
                total=self._total or None,
                initial=self._done,
                bar_format="{desc} " + (measured if self._total else "{elapsed}"),
                miniters=0,
                leave=False,
            )

    @property
    def fraction(self) -> float:
        """Return the fraction of this stage that is done, or 1 if that is not known."""
        return min(self._done / self._total, 1) if self._done and self._total else 1

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None
