"""What a build has to tell."""

from collections import defaultdict
from collections.abc import Iterable

from ..building.summary import Summary
from ..sources.left_out import LeftOut
from .output import some, tell

FILES_NAMED = 50  # for each reason to leave one out


def tell_built(target: str, summary: Summary) -> None:
    different = f" ({summary.vocabulary:,} different)" if summary.vocabulary else ""
    version = summary.infini_gram_version
    remarks = [
        (summary.unknown, f"{summary.unknown / summary.tokens:.1%} unknown to the tokenizer"),
        (summary.parts > 1, f"{summary.parts:,} parts"),
        (summary.crowded, "as too little memory was free to merge them"),
        (summary.resumed, f"{some(summary.resumed, 'sorted run')} resumed"),
        (summary.skipped, f"{some(summary.skipped, 'empty record')} skipped"),
        (summary.left_out, f"{some(len(summary.left_out), 'file')} left out"),
        (version, f"read as infini-gram version {version} (--infini-gram-version)"),
    ]
    tell(
        f"Built {target}: {some(summary.tokens, 'token')}{different}"
        f" in {some(summary.documents, 'document')}"
        + "".join(f", {remark}" for applies, remark in remarks if applies)
        + f"; {_size(summary.bytes)} in {summary.seconds:.1f} s."
    )
    tell_read(summary)


def tell_read(summary: Summary) -> None:
    """Of the files that were not read just as they are."""
    if kinds := [f"{some(count, 'file')} as {form.upper()}" for form, count in summary.markup]:
        tell(f"Read {', '.join(kinds)}, for the text alone; --format text keeps the markup.")
    tell_left_out(summary.left_out)


def tell_left_out(files: Iterable[LeftOut]) -> None:
    by_reason = defaultdict(list)
    for file in files:
        by_reason[file.reason].append(file.path)
    for reason, paths in by_reason.items():
        more = f" and {len(paths) - FILES_NAMED:,} more" if len(paths) > FILES_NAMED else ""
        subject = "each" if len(paths) > 1 else "it"
        tell(f"Left out, as {subject} {reason}: {', '.join(paths[:FILES_NAMED])}{more}")


def _size(size: int) -> str:
    power = min((len(str(size)) - 1) // 3, 4)
    return f"{size / 1000**power:.1f} {' kMGT'[power]}B" if power else f"{size} B"
