"""What several verbs take."""

import os
import re

import click

from ..corpus.units import Query
from ..errors import UsageError
from ..index import Index


def index_paths(text: str) -> list[str]:
    """A file, a folder, or several with commas between."""
    return [text] if os.path.exists(text) else [path for path in text.split(",") if path]


index_argument = click.argument("path", metavar="INDEX", type=index_paths)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="A Dask scheduler, whose workers are to do the work."
)
threads_option = click.option(
    "--threads", type=int, metavar="T", help="Threads to use.  [default: every core]"
)


def as_typed(text: str) -> str:
    """Under an ASCII locale, Python leaves an argument's other bytes undecoded."""
    return text.encode(errors="surrogateescape").decode(errors="surrogateescape")


def as_query(index: Index, text: str) -> Query:
    if index.unit != "id":
        return as_typed(text)
    ids = re.findall(r"[^\s,\[\]]+", text)
    if not all(re.fullmatch("[0-9]{1,30}", token) for token in ids):
        raise UsageError(f"An index of ids takes queries such as '15 496 11', not {text!r}.")
    return list(map(int, ids))
