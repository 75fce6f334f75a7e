"""Ending a command promptly, above all on Ctrl-C."""

import os
import signal
import sys
import threading
from typing import NoReturn

from ..support.control_characters import escape
from ..support.system.process import WINDOWS

PATIENCE = 1.5  # seconds
INTERRUPTED = 130, "Interrupted."


def leave(status: int, message: str = "") -> NoReturn:
    """Exit without waiting for a kernel's thread, or for output that cannot be written."""
    if message:
        print(escape(message), file=sys.stderr, flush=True)
    os._exit(status)


def heed_interrupts() -> None:
    """Make Ctrl-C and SIGTERM raise KeyboardInterrupt, so that the command can clean up.

    Python handles a signal only between calls, so if one call runs on, a thread ends the process.
    """
    heard = threading.Event()
    ear, bell = os.pipe()
    if not WINDOWS:
        os.set_blocking(bell, False)

    def interrupt(*_: object) -> NoReturn:
        heard.set()
        raise KeyboardInterrupt

    def watch() -> None:
        while True:
            if os.read(ear, 1)[0] in (signal.SIGINT, signal.SIGTERM) and not heard.wait(PATIENCE):
                leave(*INTERRUPTED)

    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # a background job ignores it
        signal.signal(signal.SIGINT, interrupt)
    signal.signal(signal.SIGTERM, interrupt)
    signal.set_wakeup_fd(bell, warn_on_full_buffer=False)
    threading.Thread(target=watch, daemon=True).start()
