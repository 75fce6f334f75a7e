"""The `mmmonkey` command: each verb is one library call and some printing."""

import io
import os
import signal
import sys
import warnings
from importlib import import_module
from typing import Any, NoReturn

import click

from ..errors import Error, UsageError
from .output import escape, tell

VERBS = (
    "build",
    "info",
    "verify",
    "concordance",
    "count",
    "next",
    "sample",
    "entropy",
    "compare",
    "find",
    "documents",
    "document",
    "ngrams",
    "repeats",
    "overlap",
    "score",
    "export",
    "chunk",
    "bags",
    "upwrite",
    "downwrite",
    "compression",
    "completion",
)


class Verbs(click.Group):
    """Imports only the verb that is asked for, and ends each failure in one sentence."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in VERBS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except Error as error:
            tell(f"Error: {error}")
            sys.exit(2 if isinstance(error, UsageError) else 1)
        except MemoryError:
            _leave(1, "Error: There is not enough memory.")
        except BrokenPipeError:
            _leave(141)
        except OSError as error:
            _leave(1, f"Error: {error.strerror or error}.")
        except KeyboardInterrupt:
            _leave(130, "Interrupted.")


def _leave(status: int, message: str = "") -> NoReturn:
    """Exit without waiting for a kernel's thread, or for output that cannot be written."""
    if message:
        tell(message)
    os._exit(status)


@click.group(cls=Verbs, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mmmonkey")
def verbs() -> None:
    """Sort a corpus once, then count n-grams, sample text and measure entropy from the file.

    \b
    Example:
      mmmonkey build big.txt big.mmk
      mmmonkey sample big.mmk -n 5
      mmmonkey entropy big.mmk -n 1-12
    """


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # NumPy's linear algebra, which we never use, would take a thread and 32 MB for each core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    warnings.formatwarning = lambda message, *_, **__: escape(f"Warning: {message}") + "\n"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    verbs(prog_name="mmmonkey")
