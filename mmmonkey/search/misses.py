"""What a reader may have meant by a query that has no hits."""

from contextlib import suppress

from ..errors import UsageError
from ..index import Contents
from ..index.fields import field_of
from ..index.searching import unhinted_search
from ..index.selection import Where, unmet
from ..support.checks import is_given
from ..support.hints import hint

QUOTES = "\"'“”„‘’«»"
LONGEST = 200  # characters; a longer query was not typed


def hint_at_miss(
    contents: Contents, query: object, pattern: bool, ignore_case: bool, where: Where | None
) -> None:
    """Each guess is tried, so that only a true reason is given."""
    if not isinstance(query, str) or len(query) > LONGEST:
        return

    def hits(text: str, any_case: bool = ignore_case) -> str:
        with suppress(UsageError):
            if text and (total := unhinted_search(contents, text, pattern, any_case).total):
                return f"{total:,} hit{'s' * (total > 1)}"
        return ""

    if is_given(where) and (found := hits(query)):
        if not unmet(contents, where):
            hint(f"It has {found} in other documents", where=None)
    elif not pattern and not contents.has_tokens_for(query):
        hint("The query has no token, since this index keeps none for what it holds")
    elif (bare := query.strip().strip(QUOTES)) != query and (found := hits(bare)):
        hint(
            f"Quotation marks and blanks are searched for too; without them it has {found}",
            query=bare,
        )
    elif not ignore_case and (found := hits(query, any_case=True)):
        hint(f"It has {found} in another case", ignore_case=True)
    elif "=" in query and _is_field(contents, query.partition("=")[0].strip()):
        hint("That is a filter, and no query; give it as `where`, beside a query", where=[query])


def _is_field(contents: Contents, name: str) -> bool:
    with suppress(UsageError):
        return bool(field_of(contents, name))
    return False
