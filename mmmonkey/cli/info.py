import click

from ..index import Index
from .arguments import index_argument
from .output import print_rows, show, table_options


@click.command("info")
@index_argument
@table_options
def command(path: list[str], style: str | None) -> None:
    """Describe an index.

    \b
    Example:
      mmmonkey info book.mmk
    """
    fields = Index(path).info._asdict()
    if style:
        print_rows(list(fields), [fields], style)
    else:
        for name, value in fields.items():
            print(f"{name:16}{show(value)}")
