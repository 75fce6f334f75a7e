"""Running tasks on a Dask cluster, which does all the scheduling and retrying."""

import pickle
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import cycle
from typing import Any, Self, TypeVar

from ..errors import BudgetError, ClusterError, Error, WrongTypeError
from ..messages import worded
from .argument_checks import import_extra
from .failures import first_line
from .system.limits import available_memory
from .system.memory_map import release_mapped_pages
from .threads import in_parallel, started_ahead, thread_count

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")

PATIENCE = 30  # seconds to wait for the scheduler, and for a worker whenever there is none
# Dask's nanny counts mapped pages as a worker's memory, and stops it well short of its limit.
SHARE_OF_LIMIT = 0.5
# A scan of a cached file maps gigabytes a second. Dask checks memory only every 100 and 500 ms,
# which is too late to release the pages.
POLLING = 0.02  # seconds

_taken = threading.Lock()  # held by the one task that is using all of a worker's threads and memory


class Cluster:
    def __init__(self, address: str) -> None:
        if not isinstance(address, str):
            raise WrongTypeError("The scheduler must be an address such as tcp://127.0.0.1:8786.")
        distributed = import_extra("distributed", "cluster")
        self._address = address
        try:
            self._client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise self._failure("cannot be reached", error) from error
        try:
            self._wait_for_worker("has no workers")
        except ClusterError:
            self._client.close()
            raise
        threads = self._client.nthreads()
        self.workers: list[str | None] = list(threads) or [None]
        self.threads: int = max(sum(threads.values()), 1)

    def map(
        self,
        work: Callable[[Shared, Task], Result],
        shared: Shared,
        tasks: Iterable[Task],
        *,
        apart: bool = False,
    ) -> Iterator[Result]:
        """Yield `work(shared, task)` for each task, in order. Dask may rerun a task.

        `shared` is sent to each worker once. `apart` assigns the tasks to the workers in turn;
        otherwise Dask would give one worker as many tasks as it has threads.
        """
        sent = self._submit(_unwrap, _Sealed(shared))
        workers = cycle(self.workers if apart else [None])
        started = (
            self._submit(_run, work, sent, _Sealed(task), worker=next(workers)) for task in tasks
        )
        yield from map(self._result, started_ahead(started, 4 * self.threads))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.close()

    def _submit(self, *call: object, worker: str | None = None) -> Any:
        with self._own_errors():
            return self._client.submit(
                *call, pure=False, workers=worker, allow_other_workers=worker is not None
            )

    def _result(self, future: Any) -> Any:
        """Wait for a result, but fail if no worker is left, since Dask would wait for ever."""
        with self._own_errors():
            while not future.done():
                with suppress(TimeoutError):
                    return future.result(timeout=1)
                self._wait_for_worker("has lost all its workers")
            return future.result()

    def _wait_for_worker(self, otherwise: str) -> None:
        try:
            self._client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError as error:
            raise ClusterError(
                f"The cluster at {self._address} {otherwise}, and none came in {PATIENCE} seconds."
            ) from error

    @contextmanager
    def _own_errors(self) -> Iterator[None]:
        try:
            yield
        except Error:
            raise
        except Exception as error:
            raise self._failure("failed", error) from error

    def _failure(self, how: str, error: BaseException) -> ClusterError:
        return ClusterError(f"The cluster at {self._address} {how} ({first_line(error)}).")


def spread(
    work: Callable[[Shared, Task], Result],
    shared: Shared,
    tasks: Iterable[Task],
    threads: int | None,
    scheduler: str | None,
) -> Iterator[Result]:
    """Yield `work(shared, task)` for each task in order, on a cluster if named, or on threads."""
    if scheduler is None:
        yield from in_parallel(partial(work, shared), tasks, thread_count(threads))
        return
    with Cluster(scheduler) as cluster:
        yield from cluster.map(work, shared, tasks)


@contextmanager
def whole_worker(least: int) -> Iterator[tuple[int, int]]:
    """Wait for exclusive use of this worker, and yield the memory and the threads to use."""
    worker = import_extra("distributed", "cluster").get_worker()
    limit = worker.memory_manager.memory_limit or available_memory()
    if least > limit:
        raise BudgetError(
            f"A worker has only {limit >> 20}M of memory, and a task needs {least >> 20}M; raise"
            f" its {worded('memory limit.', '--memory-limit.')}"
        )
    with _taken:
        yield max(int(SHARE_OF_LIMIT * limit), least), worker.state.nthreads


class _Sealed:
    """A pickled value, which Dask passes along untouched.

    Dask would otherwise search tuples and lists for tasks, and unpickle them on the scheduler too.
    """

    def __init__(self, value: object) -> None:
        self.pickled = pickle.dumps(value)


def _unwrap(sealed: _Sealed) -> Any:
    return pickle.loads(sealed.pickled)


def _run(work: Callable[[Any, Any], Result], shared: object, task: _Sealed) -> Result:
    worker = import_extra("distributed", "cluster").get_worker()
    limit, done = worker.memory_manager.memory_limit, threading.Event()

    def shed_pages() -> None:
        while limit and not done.wait(POLLING):
            if worker.monitor.get_process_memory() > SHARE_OF_LIMIT * limit:
                release_mapped_pages()

    threading.Thread(target=shed_pages, daemon=True).start()
    try:
        return work(shared, _unwrap(task))
    finally:
        done.set()
        release_mapped_pages()
