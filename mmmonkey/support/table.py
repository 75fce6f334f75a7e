"""Lists of results that display as tables in a notebook, and convert to pandas."""

from collections.abc import Iterable
from typing import Any, TypeVar

from .argument_checks import PathLike, import_extra

Row = TypeVar("Row", bound=tuple[Any, ...])


class Table(list[Row]):
    """A list of named tuples of one type. It displays as a table in a notebook."""

    def __init__(self, rows: Iterable[Row] = (), source_paths: Iterable[PathLike] = ()) -> None:
        """Store the rows, and the paths of the files that they came from.

        A file that is written from the table can be read only by users who can read all of those.
        """
        super().__init__(rows)
        self.source_paths = list(source_paths)

    def columns(self) -> list[str]:
        """Return the names of the fields that have a value in at least one row."""
        names = getattr(self[0], "_fields", ()) if self else ()
        return [name for name in names if any(getattr(row, name) is not None for row in self)]

    def to_pandas(self) -> Any:
        """Return the rows as a pandas DataFrame, without the columns that are all None."""
        return import_extra("pandas", "pandas").DataFrame(list(self))[self.columns()]

    def _repr_html_(self) -> str:
        columns = self.columns()
        head = "".join(f"<th>{name}</th>" for name in columns)
        rows = ("".join(_cell(getattr(row, name)) for name in columns) for row in self)
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        # These CSS classes stop a notebook from rendering dollar signs as mathematics.
        return (
            '<table class="tex2jax_ignore mathjax_ignore">'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        )


def _cell(value: object) -> str:
    from html import escape

    if isinstance(value, Table):
        return f"<td>{value._repr_html_()}</td>"
    return (
        f"<td>{value:z.4f}</td>" if isinstance(value, float) else f"<td>{escape(str(value))}</td>"
    )
