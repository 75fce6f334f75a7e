"""How the server starts and ends."""

import _thread
import asyncio
import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import httpx
import psutil
import pytest

import mmmonkey

SLOW = {"count": 10**6, "length": 10**6, "order": 1, "top_p": 0.9, "seed": 0}


@contextmanager
def at_work():
    """A server, and its workers, of which one has a slow request."""
    mmmonkey.build_from(["the tide turned"], "a.mmk")
    os.mkdir("temporary")
    command = [sys.executable, "-m", "mmmonkey", "serve", "a.mmk", "--port", "0"]
    environment = os.environ | {"TMPDIR": os.path.abspath("temporary")}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        url = process.stderr.readline().split()[2]

        def ask():
            with suppress(httpx.HTTPError):
                httpx.post(f"{url}api/sample", json=SLOW, timeout=30, trust_env=False)

        (asking := threading.Thread(target=ask)).start()
        while len(workers := psutil.Process(process.pid).children()) < 3:
            httpx.post(f"{url}api/info", trust_env=False, timeout=30)
        yield process, workers
        asking.join()


def test_ctrl_c_during_a_request_is_quiet():
    with at_work() as (process, _):
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "Interrupted.\n"
    assert os.listdir("temporary") == []


def test_a_killed_server_leaves_nothing_after_the_next_run(run):
    with at_work() as (process, workers):
        workers = [worker for worker in workers if worker.num_threads() > 1]  # have started
        assert workers
        for worker in workers:
            worker.suspend()  # as if in a kernel, which hears of no closed pipe
        process.kill()
    psutil.wait_procs(workers, 2)
    assert all(not worker.is_running() or worker.status() == "zombie" for worker in workers)
    run("count", __file__, "a", env=os.environ | {"TMPDIR": os.path.abspath("temporary")})
    assert os.listdir("temporary") == []


def test_it_serves_where_an_event_loop_runs_already(index_of):
    counts = []

    def ask(url):
        counts.append(
            httpx.post(f"{url}api/count", json={"queries": ["a"]}, trust_env=False).json()
        )
        _thread.interrupt_main()

    async def cell():
        signal.signal(signal.SIGINT, signal.default_int_handler)  # as a notebook has it
        mmmonkey.serve(
            index_of("aa"),
            port=0,
            announce=lambda url: threading.Thread(target=ask, args=[url]).start(),
        )

    with pytest.raises(KeyboardInterrupt):
        asyncio.run(cell())
    assert counts == [{"rows": [{"query": "a", "count": 2}]}]
