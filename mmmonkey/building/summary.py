"""What a build answers with."""

from typing import NamedTuple

from ..sources.left_out import LeftOut


class Summary(NamedTuple):
    tokens: int
    documents: int
    vocabulary: int | None  # not known after a build on a cluster
    parts: int
    resumed: int  # runs that an interrupted build had sorted
    skipped: int  # records whose text was empty or null
    ignored: int  # indexes that stood in a folder of other files
    bytes: int
    seconds: float
    left_out: tuple[LeftOut, ...] = ()
    infini_gram_version: int | None = None  # that its folders were read as
    unknown: int = 0  # of the tokens: those that stand for text which the tokenizer lacks
    crowded: bool = False  # it stopped at several parts, as its tokens did not fit the free memory
    markup: tuple[tuple[str, int], ...] = ()  # each such format, and how many files were read as it
