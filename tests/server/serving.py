"""A real server on loopback, for one test or for many."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from typing import NamedTuple

import httpx
import psutil


class Server(NamedTuple):
    url: str
    client: httpx.Client
    process: psutil.Process

    def ask(self, verb, status=200, **keywords):
        reply = self.client.post(f"/api/{verb}", json=keywords)
        assert reply.status_code == status, reply.text
        return reply.json()["rows" if status == 200 else "error"]


@contextmanager
def serving(*arguments, **environment):
    """It must end at Ctrl-C, with its workers, and have had no failure to report."""
    command = [sys.executable, "-m", "mmmonkey", "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        try:
            url = re.search(r"http\S+", process.stderr.readline())[0]
            with httpx.Client(
                base_url=url.partition("#")[0], timeout=60, trust_env=False
            ) as client:
                yield Server(url, client, psutil.Process(process.pid))
            workers = psutil.Process(process.pid).children()
        finally:
            process.send_signal(signal.SIGTERM)
            log = process.stderr.read()
    assert process.returncode == 130
    assert "Traceback" not in log, log
    assert not psutil.wait_procs(workers, 5)[1]
