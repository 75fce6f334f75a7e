"""What a build returns, and what the command says of it."""

from collections.abc import Iterator
from typing import NamedTuple

from ..messages import option
from ..sources.left_out import LeftOut, remarks_on_left_out
from ..verbs.cells import some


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


def remarks_on_build(target: object, summary: Summary) -> Iterator[str]:
    different = f" ({summary.vocabulary:,} different)" if summary.vocabulary else ""
    version = summary.infini_gram_version
    remarks = [
        (summary.unknown, f"{summary.unknown / summary.tokens:.1%} unknown to the tokenizer"),
        (summary.parts > 1, f"{summary.parts:,} parts"),
        (summary.crowded, "as too little memory was free to merge them"),
        (summary.resumed, f"{some(summary.resumed, 'sorted run')} resumed"),
        (summary.skipped, f"{some(summary.skipped, 'empty record')} skipped"),
        (summary.left_out, f"{some(len(summary.left_out), 'file')} left out"),
        (version, f"read as infini-gram version {version} ({option('infini_gram_version')})"),
    ]
    yield (
        f"Built {target}: {some(summary.tokens, 'token')}{different}"
        f" in {some(summary.documents, 'document')}"
        + "".join(f", {remark}" for applies, remark in remarks if applies)
        + f"; {_size(summary.bytes)} in {summary.seconds:.1f} s."
    )
    yield from remarks_on_reading(summary)


def remarks_on_reading(summary: Summary) -> Iterator[str]:
    """Name the files that were not read just as they are."""
    if kinds := [f"{some(count, 'file')} as {form.upper()}" for form, count in summary.markup]:
        yield (
            f"Read {', '.join(kinds)}, for the text alone; {option('format', 'text')} keeps the"
            " markup."
        )
    yield from remarks_on_left_out(summary.left_out)


def _size(size: int) -> str:
    power = min((len(str(size)) - 1) // 3, 4)
    return f"{size / 1000**power:.1f} {' kMGT'[power]}B" if power else f"{size} B"
