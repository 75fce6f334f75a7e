"""The result of a build, and the remarks that the command prints about it."""

from collections.abc import Iterator
from typing import NamedTuple

from ..messages import option
from ..sources.left_out import LeftOut, remarks_on_left_out
from ..verbs.cells import some


class Summary(NamedTuple):
    """The result of `build` or `build_from`: the size of the index, and what was not read."""

    tokens: int
    documents: int
    vocabulary: int | None  # the number of different tokens; None after a build on a cluster
    parts: int
    resumed: int  # sorted runs that were taken over from an interrupted build
    skipped: int  # records whose text was empty or null
    ignored: int  # indexes that were left out of a folder of other files
    bytes: int
    seconds: float
    left_out: tuple[LeftOut, ...] = ()
    infini_gram_version: int | None = None  # the version that infini-gram folders were read as
    unknown: int = 0  # tokens that stand for text which the tokenizer cannot encode
    crowded: bool = False  # whether too little memory was free to merge the parts into one
    markup: tuple[tuple[str, int], ...] = ()  # each markup format, with its number of files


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
    """Yield remarks on the files that were read as markup, or were left out."""
    if kinds := [f"{some(count, 'file')} as {form.upper()}" for form, count in summary.markup]:
        yield (
            f"Read {', '.join(kinds)}, for the text alone; {option('format', 'text')} keeps the"
            " markup."
        )
    yield from remarks_on_left_out(summary.left_out)


def _size(size: int) -> str:
    power = min((len(str(size)) - 1) // 3, 4)
    return f"{size / 1000**power:.1f} {' kMGT'[power]}B" if power else f"{size} B"
