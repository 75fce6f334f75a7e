"""What several verbs take."""

import os
from typing import Any

import click

from .flags import as_typed
from .opening import taking_texts
from .output import Command


class IndexPaths(click.Path):
    """A file, a folder, or several with commas between. A shell completes it as a path."""

    def convert(self, value: Any, param: object, ctx: object) -> Any:
        return [value] if os.path.exists(value) else [path for path in value.split(",") if path]


stored_index_argument = click.argument("path", metavar="INDEX", type=IndexPaths())
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="A Dask scheduler, whose workers are to do the work."
)
min_length_option = click.option(
    "--min-length", type=int, metavar="L", help="In tokens.  [default: 13; 50 letters or bytes]"
)
pattern_option = click.option(
    "--pattern", is_flag=True, help="Queries are patterns, such as 'the *{0,2} (cat|dog) un*able'."
)
ignore_case_option = click.option("-i", "--ignore-case", is_flag=True, help="Match in any case.")
memory_option = click.option(
    "--memory", metavar="SIZE", help="Such as 2G.  [default: most of what is available]"
)
threads_option = click.option(
    "--threads", type=int, metavar="T", help="Threads to use.  [default: every core]"
)


def index_argument(command: Command) -> Command:
    """A small text may stand in for the index."""
    return stored_index_argument(taking_texts(command, "char"))


def sentences_argument(command: Command) -> Command:
    """As `index_argument`, where each line of a text is a document."""
    return stored_index_argument(taking_texts(command, "char", documents="line"))


def words_argument(command: Command) -> Command:
    """As `index_argument`, for a verb that has little use for letters."""
    return stored_index_argument(taking_texts(command, "word"))


where_option = click.option(
    "--where",
    type=as_typed,
    multiple=True,
    metavar="FIELD=VALUE",
    help="Only in such documents. Values of one field are alternatives.",
)
