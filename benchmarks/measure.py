"""Timing, memory and the rows of the report."""

import gc
import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

MMMONKEY = str(Path(sys.executable).with_name("mmmonkey"))


class Row(NamedTuple):
    work: str
    ours: str
    peer: str
    result: str
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        verdict = {True: "met", False: "**missed**", None: ""}[self.met]
        return f"| {' | '.join([*self[:-1], verdict])} |"


def duration(seconds: float) -> str:
    for unit, size in ("s", 1), ("ms", 1e-3), ("µs", 1e-6):
        if seconds >= size or unit == "µs":
            return f"{seconds / size:,.{0 if seconds / size >= 100 else 2}f} {unit}"
    raise AssertionError


def compared(ours: float, theirs: float, less: str, more: str) -> str:
    return f"{theirs / ours:,.1f}x {less}" if ours <= theirs else f"{ours / theirs:,.1f}x {more}"


def speed(work: str, ours: float, peer: str, theirs: float, target: float | None = None) -> Row:
    """The target is how many times faster we mean to be."""
    result = compared(ours, theirs, "faster", "slower")
    row = Row(work, duration(ours), f"{peer} {duration(theirs)}", result)
    return row._replace(target=f"{target:,}x", met=theirs >= target * ours) if target else row


def within(work: str, ours: float, peer: str, theirs: float, target: float) -> Row:
    """The target is the largest multiple of the peer's time that we mean to take."""
    row = speed(work, ours, peer, theirs)
    return row._replace(target=f"≤ {target} of its time", met=ours <= target * theirs)


def size(work: str, ours: float, peer: str, theirs: float, unit: str) -> Row:
    result = compared(ours, theirs, "smaller", "larger")
    return Row(work, f"{ours:.3g} {unit}", f"{peer} {theirs:.3g} {unit}", result)


def alone(work: str, seconds: float) -> Row:
    """For work that no peer does."""
    return Row(work, duration(seconds), "", "")


def agree(work: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise SystemExit(f"The answers differ: {work}.")


def best(work: Callable[[], Any], rounds: int = 3) -> tuple[float, Any]:
    """The shortest of several runs, and the answer."""
    times = []
    gc.disable()  # as timeit does
    for _ in range(rounds):
        began = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - began)
    gc.enable()
    return min(times), answer


def per_call(
    call: Callable[[Any], Any], queries: list[Any], rounds: int = 3
) -> tuple[float, list[Any]]:
    seconds, answers = best(lambda: list(map(call, queries)), rounds)
    return seconds / len(queries), answers


def apart(work: Callable[..., Any], *arguments: object) -> Any:
    """Run in a new process, which takes its memory and its mappings with it."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


class Run(NamedTuple):
    seconds: float
    peak: int  # bytes of anonymous memory
    output: str


def command(*arguments: object, data_limit: int | None = None, quiet: bool = False) -> Run:
    """Run a program, watching its memory."""

    def limit() -> None:
        if data_limit:
            resource.setrlimit(resource.RLIMIT_DATA, (data_limit, data_limit))

    began, peak = time.perf_counter(), 0
    words = list(map(str, arguments))
    with (
        open(os.devnull, "w+") if quiet else tempfile.TemporaryFile("w+") as output,
        subprocess.Popen(words, stdout=output, preexec_fn=limit) as process,
    ):
        while process.poll() is None:
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if line.startswith("RssAnon"):
                    peak = max(peak, int(line.split()[1]) * 1024)
            time.sleep(0.01)
        if process.returncode:
            raise SystemExit(f"Failed: {' '.join(words)}")
        seconds = time.perf_counter() - began
        output.seek(0)
        return Run(seconds, peak, output.read())


def quietly(*arguments: object, stdin: Any = None) -> str:
    words = list(map(str, arguments))
    return subprocess.run(words, stdin=stdin, check=True, capture_output=True, text=True).stdout


def warm(paths: Iterable[Path]) -> None:
    """Read files into the page cache."""
    for path in paths:
        with open(path, "rb") as file:
            while file.read(1 << 24):
                pass


def evict(paths: Iterable[Path]) -> None:
    """Drop files that nobody has mapped from the page cache."""
    for path in paths:
        with open(path, "rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
