from functools import partial
from typing import Any

import click

from ..server.limits import USUAL_SECONDS
from ..server.serve import serve
from ..sources.options import TextOptions
from ..verbs.signature import keywords_of
from .arguments import IndexPaths
from .flags import given
from .opening import index_for, stand_in_options
from .output import tell


@click.command("serve")
@click.argument("indexes", metavar="INDEX...", nargs=-1, required=True, type=IndexPaths())
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other needs a token.")
@click.option("--port", default=8000, show_default=True, help="0 takes any that is free.")
@click.option(
    "--token",
    envvar="MMMONKEY_TOKEN",
    help="That requests must have.  [default: $MMMONKEY_TOKEN, or a new one where it is needed]",
)
@click.option(
    "--timeout", default=USUAL_SECONDS, show_default=True, metavar="SECONDS", help="For a request."
)
@partial(stand_in_options, "word")
def command(indexes: tuple[list[str], ...], **options: Any) -> None:
    """Serve indexes to browsers, and to programs.

    \b
    Example:
      mmmonkey serve novels.mmk news.mmk
    """
    rules = given({name: options.pop(name) for name in keywords_of(TextOptions)})
    stored = [index_for(paths, rules, "word", {}) for paths in indexes]
    serve(stored, announce=lambda url: tell(f"Serving at {url} until Ctrl-C."), **options)
