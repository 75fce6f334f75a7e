"""Running tasks on a Dask cluster, which does all the scheduling and retrying."""

import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, Self, TypeVar

from .errors import ClusterError, Error, WrongTypeError, first_line, import_extra
from .system import available_memory, release_mapped_pages
from .threads import in_parallel, thread_count

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")

PATIENCE = 30  # seconds to wait for the scheduler, and then for a first worker
# A worker's nanny counts mapped pages as memory, and stops it well short of its limit.
SHARE_OF_LIMIT = 0.5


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
            self._client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError as error:
            self._client.close()
            raise self._failure("has no workers", error) from error
        self.threads: int = max(sum(self._client.nthreads().values()), 1)

    def map(
        self, work: Callable[[Shared, Task], Result], shared: Shared, tasks: Iterable[Task]
    ) -> Iterator[Result]:
        """Results in order. `shared` goes to each worker once. `work` may be run again."""
        submit = partial(self._client.submit, pure=False)
        running: deque[Any] = deque()
        try:
            sent = submit(_unwrap, _Sealed(shared))
            for task in tasks:
                running.append(submit(_run, work, sent, _Sealed(task)))
                if len(running) > 4 * self.threads:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except Error:
            raise
        except Exception as error:
            raise self._failure("failed", error) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.close()

    def _failure(self, how: str, error: BaseException) -> ClusterError:
        return ClusterError(f"The cluster at {self._address} {how} ({first_line(error)}).")


def spread(
    work: Callable[[Shared, Task], Result],
    shared: Shared,
    tasks: Iterable[Task],
    threads: int | None,
    scheduler: str | None,
) -> Iterator[Result]:
    """`work` on each task, in order: on a cluster if one is named, else on threads."""
    if scheduler is None:
        yield from in_parallel(partial(work, shared), tasks, thread_count(threads))
        return
    with Cluster(scheduler) as cluster:
        yield from cluster.map(work, shared, tasks)


def task_memory() -> int:
    """On a worker, the memory that one of its tasks may take."""
    worker = import_extra("distributed", "cluster").get_worker()
    limit = worker.memory_manager.memory_limit or available_memory()
    return int(SHARE_OF_LIMIT * limit / worker.state.nthreads)


class _Sealed:
    """Dask looks inside tuples and lists for tasks, and unpickles them on the scheduler too."""

    def __init__(self, value: object) -> None:
        self.pickled = pickle.dumps(value)


def _unwrap(sealed: _Sealed) -> Any:
    return pickle.loads(sealed.pickled)


def _run(work: Callable[[Any, Any], Result], shared: object, task: _Sealed) -> Result:
    worker = import_extra("distributed", "cluster").get_worker()
    limit, done = worker.memory_manager.memory_limit, threading.Event()

    def shed_pages() -> None:
        while limit and not done.wait(0.02):
            if worker.monitor.get_process_memory() > SHARE_OF_LIMIT * limit:
                release_mapped_pages()

    threading.Thread(target=shed_pages, daemon=True).start()
    try:
        return work(shared, _unwrap(task))
    finally:
        done.set()
        release_mapped_pages()
