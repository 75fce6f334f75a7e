"""A process that answers one request at a time. Killing it is the only way to stop a query.

It reads pickles: first the corpora, and then a verb and a body for each request.
"""

import os
import pickle
import signal
import sys
import threading
from queue import SimpleQueue
from struct import Struct
from typing import Any

from ..storage.side_file import write_no_side_files
from ..support.system.process import end_with_parent
from .replies import Reply, parsed, reply_to

HEADER = Struct("<HQ")  # a reply's status and length


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server handles Ctrl-C, and kills us
    end_with_parent()
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    inbox: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=[inbox], daemon=True).start()
    write_no_side_files()
    corpora = inbox.get()
    while True:
        request = parsed(*inbox.get())
        status, body = request if isinstance(request, Reply) else reply_to(request, corpora)
        replies.writelines([HEADER.pack(status, len(body)), body])
        replies.flush()


def _listen(inbox: SimpleQueue[Any]) -> None:
    """Read requests, and exit when the server's pipe closes. A kernel holding the GIL delays it."""
    try:
        while True:
            inbox.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
