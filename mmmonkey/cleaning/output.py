"""What every kind of output is given, and what the two kinds of records share."""

from collections.abc import Callable, Iterator
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from ..building.budget import Budget
from ..building.progress import Progress
from ..errors import UsageError
from ..index import Contents
from ..index.remains import Remains
from ..index.streaming import Window, through
from ..sources.fields import USUAL_FIELD
from ..support.arrays import Array
from ..support.checks import PathLike
from ..text.batch import Given
from ..wording import option

Result = TypeVar("Result")


class Output(NamedTuple):
    remains: Remains
    target: Path
    sources: list[PathLike]  # for the guard
    field: str  # of a record, for its text
    budget: Budget
    progress: Progress

    @property
    def contents(self) -> Contents:
        return self.remains.contents

    def each(self, work: Callable[[Window], Result], stage: str = "Writing") -> Iterator[Result]:
        self.progress.stage(stage, self.contents.tokens + self.contents.documents)
        return through(self.remains, work, self.budget.reading_threads, self.progress.advance)


def was_given_as_ids(contents: Contents) -> bool:
    """Under the first text rules, no index kept its text, so a tokenizer's may have had some."""
    traits = contents.rules.traits
    has_no_text = not contents.has_originals and contents.rules.edition > 1
    return traits.takes_ids and (has_no_text or not traits.takes_text)


def check_text(contents: Contents) -> None:
    """For when a document lacks its original text."""
    if not contents.codec.is_literal:
        raise UsageError(
            f"{contents.name} lacks original text, as every index of format version 1 does, and its"
            " tokens would not spell what was indexed; build it again from the corpus, or write"
            " a .mmk."
        )


def text_of(contents: Contents, window: Window) -> Given:
    text = window.text()
    if text.lacking:
        check_text(contents)
    return text


def ids_of(contents: Contents, window: Window) -> tuple[Array, Array, Array]:
    """With where each document's start and end."""
    symbols, ends = window.symbols()
    ids = contents.codec.sort_keys(np.maximum(symbols, 1))
    return ids, np.append(0, ends[:-1] + 1), ends


def field_for_text(contents: Contents, wanted: str | None) -> str:
    """One that no document's metadata has."""
    if wanted is None:
        names = chain([USUAL_FIELD, "content"], (f"{USUAL_FIELD}_{n}" for n in count(2)))
        return next(name for name in names if not contents.has_key(name))
    if contents.has_key(wanted):
        raise UsageError(
            f"The metadata has the key {wanted!r} already; give another "
            + option("out_field")
            + "."
        )
    return wanted
