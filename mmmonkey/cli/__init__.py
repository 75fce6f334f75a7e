"""The `mmmonkey` command: its verbs, its handling of errors and the setup of its process."""

import atexit
import gc
import io
import os
import sys
import warnings
from functools import cache
from typing import Any

import click

from ..catalog import MODULES_BY_JOB, verb_named
from ..errors import Error, UsageError
from ..support.control_characters import escape
from ..support.system.process import own_process
from ..terminal.console import tell
from .interrupts import INTERRUPTED, heed_interrupts, leave

JOBS = {
    job: [each.rpartition(".")[2] for each in modules] for job, modules in MODULES_BY_JOB.items()
}
JOBS["Set up a shell"] = ["completion"]
VERBS = tuple(verb for verbs in JOBS.values() for verb in verbs)


@cache
def command_for(name: str) -> click.Command:
    if name == "completion":
        from .completion import completion

        return completion
    from .verb_command import VerbCommand

    return VerbCommand(verb_named(name))


class Verbs(click.Group):
    """Imports only the verb that is asked for, and reports each failure in one sentence."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(VERBS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return command_for(cmd_name) if cmd_name in VERBS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        def summary(verb: str) -> tuple[str, str]:
            return verb.ljust(max(map(len, VERBS))), str(command_for(verb).help).partition("\n")[0]

        for job, verbs in JOBS.items():
            with formatter.section(job):
                formatter.write_dl(list(map(summary, verbs)))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            super().invoke(ctx)
        except Error as error:
            tell(f"Error: {error.for_command()}")
            sys.exit(2 if isinstance(error, UsageError) else 1)
        except MemoryError:
            leave(1, "Error: There is not enough memory.")
        except BrokenPipeError:
            leave(141)
        except OSError as error:
            leave(1, f"Error: {error.strerror or error}.")
        except KeyboardInterrupt:
            leave(*INTERRUPTED)


@click.group(cls=Verbs, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mmmonkey")
def verbs() -> None:
    """Sort a corpus once, then search it, audit it, sample from it and measure it.

    An INDEX is a file that `build` has made. A small text may stand in for one.

    \b
    Example:
      mmmonkey sample book.txt -n 5
      mmmonkey build big.txt big.mmk --unit word
      mmmonkey find big.mmk "white whale"
    """


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # NumPy's linear algebra, which we never use, would take a thread and 32 MB for each core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    warnings.formatwarning = lambda message, *_, **__: escape(f"Warning: {message}") + "\n"
    heed_interrupts()
    own_process()
    # A command makes little garbage, and none is worth collecting at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # On Windows, click would expand a query such as `*` into file names.
    verbs(prog_name="mmmonkey", windows_expand_args=False)
