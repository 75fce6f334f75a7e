import click

from ..index import Index
from .arguments import index_argument
from .output import as_text, json_option, print_rows, print_text


@click.command("document")
@index_argument
@click.argument("number", type=int)
@json_option
def command(path: list[str], number: int, style: str | None) -> None:
    """Print a document, counted from 0.

    \b
    Example:
      mmmonkey document papers.mmk 41
    """
    document = Index(path).document(number)
    fields = {"document": number, **document._asdict(), "text": as_text(document.text)}
    if style:
        print_rows(list(fields), [fields], style)
    else:
        print_text(fields["text"])
