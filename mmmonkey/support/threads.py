"""Running kernels in parallel. A call that succeeds leaves no thread, so a fork is then safe."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Generic, TypeVar

from .argument_checks import whole_number
from .system.limits import usable_cores

if TYPE_CHECKING:
    from concurrent.futures import Future

Task = TypeVar("Task")
Result = TypeVar("Result")


class Lender(Generic[Result]):
    """A pool of objects that are slow to create or warm up. Each has one user at a time."""

    def __init__(self) -> None:
        self._idle: deque[Result] = deque()

    @contextmanager
    def lent(self, make: Callable[[], Result]) -> Iterator[Result]:
        """Borrow an idle object, or `make` one. If the block raises, the object is discarded."""
        try:
            thing = self._idle.pop()
        except IndexError:
            thing = make()
        yield thing
        self._idle.append(thing)


def thread_count(threads: int | None) -> int:
    return (
        usable_cores() if threads is None else whole_number("number of threads", threads, 1, 1024)
    )


def slices(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def in_parallel(
    work: Callable[[Task], Result], tasks: Iterable[Task], threads: int
) -> Iterator[Result]:
    """Map `work` over the tasks on threads, in order, with only a few in flight at a time."""
    failures: list[Exception] = []

    def until_failure() -> Iterator[Task]:
        try:
            yield from tasks
        except Exception as error:
            failures.append(error)

    # Raise an earlier task's error before the iterator's own, as a single thread would.
    yield from _in_parallel(work, until_failure(), threads)
    if failures:
        raise failures.pop()


def _in_parallel(
    work: Callable[[Task], Result], tasks: Iterator[Task], threads: int
) -> Iterator[Result]:
    first = list(islice(tasks, 2))
    if threads == 1 or len(first) < 2:
        yield from map(work, chain(first, tasks))
        return
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads)
    try:
        started = (pool.submit(work, task) for task in chain(first, tasks))
        for future in started_ahead(started, 2 * threads):
            yield future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def started_ahead(futures: Iterable[Result], lead: int) -> Iterator[Result]:
    """Yield futures that start as they are iterated, keeping `lead` more of them in flight."""
    running: deque[Result] = deque()
    for future in futures:
        running.append(future)
        if len(running) > lead:
            yield running.popleft()
    while running:
        yield running.popleft()


def interruptibly(work: Callable[[], Result], tick: Callable[[], None]) -> Result:
    """Run a long native call on its own thread, so that Ctrl-C need not wait for it."""
    from concurrent.futures import Future
    from threading import Thread

    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    thread = Thread(target=run, daemon=True)
    thread.start()
    try:
        return wait_for(future, tick)
    finally:
        if future.done():
            thread.join()


def wait_for(future: "Future[Result]", tick: Callable[[], None]) -> Result:
    from concurrent.futures import wait

    while not wait([future], timeout=0.25).done:
        tick()
    return future.result()
