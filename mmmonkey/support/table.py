"""Lists of results that show as tables in a notebook, and go into pandas."""

from collections.abc import Iterable
from html import escape
from typing import Any, TypeVar

from .argument_checks import PathLike, import_extra

Row = TypeVar("Row", bound=tuple[Any, ...])


class Table(list[Row]):
    """A list of named tuples of one kind."""

    def __init__(self, rows: Iterable[Row] = (), source_paths: Iterable[PathLike] = ()) -> None:
        """A file that is made from the table is no more readable than its `source_paths`."""
        super().__init__(rows)
        self.source_paths = list(source_paths)

    def columns(self) -> list[str]:
        """The fields that some row has a value for."""
        names = getattr(self[0], "_fields", ()) if self else ()
        return [name for name in names if any(getattr(row, name) is not None for row in self)]

    def to_pandas(self) -> Any:
        return import_extra("pandas", "pandas").DataFrame(list(self))[self.columns()]

    def _repr_html_(self) -> str:
        columns = self.columns()
        head = "".join(f"<th>{name}</th>" for name in columns)
        rows = ("".join(_cell(getattr(row, name)) for name in columns) for row in self)
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        # The class keeps a notebook from reading dollar signs as mathematics.
        return (
            '<table class="tex2jax_ignore mathjax_ignore">'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        )


def _cell(value: object) -> str:
    if isinstance(value, Table):
        return f"<td>{value._repr_html_()}</td>"
    return (
        f"<td>{value:z.4f}</td>" if isinstance(value, float) else f"<td>{escape(str(value))}</td>"
    )
