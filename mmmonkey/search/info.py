"""The verb `info`."""

from typing import Annotated

from ..index import Index, Info
from ..verbs.answer import Answer
from ..verbs.cells import show
from ..verbs.option import Option
from ..verbs.verb import verb


@verb("book.mmk")
def answer(
    index: Index,
    fields: Annotated[
        bool, Option("Also list the fields that documents have.", only="server")
    ] = False,
    traits: Annotated[bool, Option("Also say what the tokens are like.", only="server")] = False,
) -> Answer:
    """Describe an index."""
    summary: dict[str, object] = {"fields": _field_names(index)} if fields else {}
    if traits:
        summary["traits"] = index.reader.rules.traits._asdict()
    lines = (f"{name:16}{show(value)}" for name, value in index.info._asdict().items())
    return Answer.of(Info._fields, [index.info], summary=summary, text="\n".join(lines))


def _field_names(index: Index) -> list[str]:
    from ..index.readers.metadata_fields import all_fields

    return [*all_fields(index.reader), "source"]
