import click

from ..index import Index
from ..sampling import samples
from .arguments import as_query, index_argument
from .output import as_text, json_option, print_rows, print_text


@click.command("sample")
@index_argument
@click.option("-n", "--order", type=int, help="The n of n-gram.  [default: the index's]")
@click.option(
    "--length", default=200, show_default=True, metavar="TOKENS", help="After any prompt, at most."
)
@click.option("--count", default=1, show_default=True, metavar="K", help="How many samples.")
@click.option("--prompt", metavar="TEXT", help="Go on from this.  [default: a random n-gram]")
@click.option("--seed", type=int, metavar="S", help="The same seed gives the same text.")
@json_option
def command(
    path: list[str],
    order: int | None,
    length: int,
    count: int,
    prompt: str | None,
    seed: int | None,
    style: str | None,
) -> None:
    """Let the monkey write: each token is drawn from those that follow the n-1 before it.

    \b
    Example:
      mmmonkey sample book.mmk -n 5 --prompt "Call me" --seed 7
    """
    index = Index(path)
    lead = None if prompt is None else as_query(index, prompt)
    texts = map(as_text, samples(index, order, length, count=count, prompt=lead, seed=seed))
    if style:
        print_rows(["text"], ({"text": text} for text in texts), style)
    else:
        for text in texts:
            print_text(text)
