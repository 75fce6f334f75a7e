"""Syncing a file in the background as it is written, so that the final fsync is short."""

import time
from concurrent.futures import Future, ThreadPoolExecutor

from .section_writer import SectionWriter

PAUSE = 0.2  # seconds


class Syncer:
    def __init__(self, writer: SectionWriter) -> None:
        self._writer, self._thread = writer, ThreadPoolExecutor(1)
        self._due = time.monotonic() + PAUSE
        self._job: Future[None] = Future()
        self._job.set_result(None)

    def nudge(self) -> None:
        if time.monotonic() > self._due and self._job.done():
            self.check()
            self._due, self._job = time.monotonic() + PAUSE, self._thread.submit(self._writer.sync)

    def check(self) -> None:
        """Raise the last sync's error, if any. The system reports a failed write only once."""
        self._job.result()

    def close(self) -> None:
        self._thread.shutdown(wait=False)
