"""The rows of `clean`."""

from ..cleaning.clean import Cleaned
from .rows import Rows

COLUMNS = ["reason", "documents", "shortened", "tokens", "share"]


def cleaned_rows(cleaned: Cleaned) -> Rows:
    """What each reason removed, and then what was kept."""
    whole = cleaned.tokens + sum(each.tokens for each in cleaned.removed.values())
    shortened = sum(each.shortened for each in cleaned.removed.values())
    figures = [
        (why, each.documents, each.shortened, each.tokens) for why, each in cleaned.removed.items()
    ]
    figures.append(("kept", cleaned.documents, shortened, cleaned.tokens))
    return Rows(
        COLUMNS, [dict(zip(COLUMNS, (*row, row[3] / (whole or 1)), strict=True)) for row in figures]
    )
