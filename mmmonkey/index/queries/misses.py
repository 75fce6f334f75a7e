"""What a reader may have meant by a query that has no hits."""

from contextlib import suppress

from ...errors import UsageError
from ...support.argument_checks import is_given
from ...support.hints import hint
from ..readers.corpus_reader import CorpusReader
from ..readers.metadata_fields import field_of
from .searcher import unhinted_search
from .selection import Where, unmet

QUOTES = "\"'“”„‘’«»"
LONGEST = 200  # characters; a longer query was not typed


def hint_at_miss(
    reader: CorpusReader, query: object, pattern: bool, ignore_case: bool, where: Where | None
) -> None:
    """Each guess is tried, so that only a true reason is given."""
    if not isinstance(query, str) or len(query) > LONGEST:
        return

    def hits(text: str, any_case: bool = ignore_case) -> str:
        with suppress(UsageError):
            if text and (total := unhinted_search(reader, text, pattern, any_case).total):
                return f"{total:,} hit{'s' * (total > 1)}"
        return ""

    if is_given(where) and (found := hits(query)):
        if not unmet(reader, where):
            hint(f"It has {found} in other documents", where=None)
    elif not pattern and not reader.has_tokens_for(query):
        hint("The query has no token, since this index keeps none for what it holds")
    elif (bare := query.strip().strip(QUOTES)) != query and (found := hits(bare)):
        hint(
            f"Quotation marks and blanks are searched for too; without them it has {found}",
            query=bare,
        )
    elif not ignore_case and (found := hits(query, any_case=True)):
        hint(f"It has {found} in another case", ignore_case=True)
    elif "=" in query and _is_field(reader, query.partition("=")[0].strip()):
        hint("That is a filter, and no query; give it as `where`, beside a query", where=[query])


def _is_field(reader: CorpusReader, name: str) -> bool:
    with suppress(UsageError):
        return bool(field_of(reader, name))
    return False
