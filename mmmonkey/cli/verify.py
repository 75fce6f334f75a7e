import click

from ..index import Index
from ..index.verify import verify
from ..support.control_characters import escape
from .arguments import stored_index_argument, threads_option


@click.command("verify")
@stored_index_argument
@click.option("--deep", is_flag=True, help="Also check the rows' order and every column.")
@threads_option
def command(path: list[str], deep: bool, threads: int | None) -> None:
    """Check every byte of an index.

    \b
    Example:
      mmmonkey verify book.mmk --deep
    """
    verify(Index(path), deep=deep, threads=threads)
    print(
        escape(
            f"{','.join(path)} is intact{', and its rows and columns are right' if deep else ''}."
        )
    )
