"""Unicode normalization that avoids quadratic time on long runs of combining marks."""

from itertools import groupby
from typing import Any, Literal
from unicodedata import combining, is_normalized, normalize

MANY_MARKS = 32  # consecutive combining marks; no language has so many


def normalized(form: Literal["NFC", "NFKD"], text: str) -> str:
    """Normalize a text. Python's insertion sort of marks is quadratic, so presort long runs."""
    if is_normalized(form, text):
        return text
    if len(text) > 8 * MANY_MARKS:
        import regex

        def in_order(run: Any) -> str:
            marks = "".join(normalize("NFD" if form == "NFC" else form, mark) for mark in run[0])
            groups = groupby(marks, lambda mark: combining(mark) > 0)
            return "".join(mark for _, same in groups for mark in sorted(same, key=combining))

        text = regex.sub(rf"[\p{{M}}\uff9e\uff9f]{{{MANY_MARKS},}}", in_order, text)
    return normalize(form, text)
