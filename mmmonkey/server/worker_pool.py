"""A pool of worker processes, so that a slow request blocks no other and can be killed."""

import asyncio
import os
import pickle
import shutil
import sys
import tempfile
from asyncio.subprocess import PIPE, Process
from contextlib import suppress
from functools import partial
from pathlib import Path

from ..support.system.limits import usable_cores
from . import limits
from .corpora import Corpora
from .replies import Reply
from .worker import HEADER

TURN = 0.2  # seconds; a request that takes longer lets the next one start beside it
REST = 30  # seconds after which surplus idle workers are stopped


class Worker:
    def __init__(self, corpora: bytes, folder: Path) -> None:
        self._folder = tempfile.mkdtemp(dir=folder)  # for temporary files that a kill would leave
        self._started = asyncio.ensure_future(self._start(corpora))

    async def _start(self, corpora: bytes) -> Process:
        path = os.pathsep.join(map(os.path.abspath, sys.path))
        settings = {"TMPDIR": self._folder, "PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"}
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", f"{__package__}.worker"),
            stdin=PIPE,
            stdout=PIPE,
            env=os.environ | settings,
            limit=1 << 22,
        )
        assert process.stdin
        process.stdin.write(corpora)
        return process

    async def ask(self, verb: str, body: bytes) -> Reply:
        process = await asyncio.shield(self._started)
        assert process.stdin and process.stdout
        process.stdin.write(pickle.dumps((verb, body)))
        status, length = HEADER.unpack(await process.stdout.readexactly(HEADER.size))
        return Reply(status, await process.stdout.readexactly(length))

    async def end(self) -> None:
        with suppress(OSError):
            process = await self._started
            if process.returncode is None:
                process.kill()
            await process.communicate()
        shutil.rmtree(self._folder, ignore_errors=True)


class WorkerPool:
    """Quick requests share one worker per core. Slow ones get workers of their own."""

    def __init__(self, corpora: Corpora, folder: Path) -> None:
        self._start, self._cores = partial(Worker, pickle.dumps(corpora), folder), usable_cores()
        self._turns = asyncio.Semaphore(self._cores)
        self._places = asyncio.Semaphore(limits.WORKERS)
        self._idle = [self._start() for _ in range(2)]
        self._resting: asyncio.TimerHandle | None = None
        self._asking: set[asyncio.Future[Reply]] = set()
        self._ending: set[asyncio.Future[None]] = set()

    async def ask(self, verb: str, body: bytes) -> Reply:
        """Have a worker answer a request. Cancelling this kills the worker."""
        async with self._places:
            async with self._turns:
                asking = asyncio.ensure_future(self._ask(verb, body))
                self._asking.add(asking)
                asking.add_done_callback(self._asking.discard)
                try:
                    await asyncio.wait([asking], timeout=TURN)
                except asyncio.CancelledError:
                    asking.cancel()
                    raise
            return await asking

    async def close(self) -> None:
        for asking in self._asking:
            asking.cancel()
        await asyncio.gather(*self._asking, return_exceptions=True)
        for worker in self._idle:
            self._end(worker)
        await asyncio.gather(*self._ending)

    async def _ask(self, verb: str, body: bytes) -> Reply:
        worker = self._idle.pop()
        if not self._idle:  # starting one takes longer than most requests
            self._idle.append(self._start())
        try:
            reply = await worker.ask(verb, body)
        except BaseException:
            self._end(worker)
            raise
        self._idle.append(worker)
        if len(self._idle) > self._cores + 1:
            if self._resting:
                self._resting.cancel()
            self._resting = asyncio.get_running_loop().call_later(REST, self._end_extras)
        return reply

    def _end_extras(self) -> None:
        while len(self._idle) > self._cores + 1:
            self._end(self._idle.pop(0))

    def _end(self, worker: Worker) -> None:
        ending = asyncio.ensure_future(worker.end())
        self._ending.add(ending)
        ending.add_done_callback(self._ending.discard)
