"""Hints on what a user may have meant by a query that has no hits."""

from contextlib import suppress

from ...errors import UsageError
from ...support.hints import hint
from ...verbs.cells import some
from ..readers.corpus_reader import CorpusReader
from ..readers.metadata_fields import field_of
from .searcher import Searcher
from .selection import unmet

QUOTES = "\"'“”„‘’«»"
LONGEST = 200  # characters; a longer query was not typed by hand


def hint_at_miss(searcher: Searcher, query: object) -> None:
    """Hint at why a query has no hits. Each guess is tested, so only a true reason is given."""
    if not isinstance(query, str) or len(query) > LONGEST:
        return
    reader, options, where = searcher.reader, searcher.options, searcher.where
    pattern, ignore_case = options["pattern"], options["ignore_case"]

    def hits(text: str, any_case: bool = ignore_case) -> str:
        everywhere = Searcher(reader, {**options, "ignore_case": any_case, "where": None})
        with suppress(UsageError):
            if text and (total := everywhere.compile(text).hits().total):
                return some(total, "hit")
        return ""

    if where is not None and (found := hits(query)):
        if not unmet(reader, where):
            hint(f"It has {found} in other documents", where=None)
    elif not pattern and not reader.has_tokens_for(query):
        hint("The query has no tokens, since this index ignores all the characters in it")
    elif (bare := query.strip().strip(QUOTES)) != query and (found := hits(bare)):
        hint(
            f"Quotation marks and blanks are searched for too; without them it has {found}",
            query=bare,
        )
    elif not ignore_case and (found := hits(query, any_case=True)):
        hint(f"It has {found} in another case", ignore_case=True)
    elif "=" in query and _is_field(reader, query.partition("=")[0].strip()):
        hint("That is a filter, not a query; give it as `where`, along with a query", where=[query])


def _is_field(reader: CorpusReader, name: str) -> bool:
    with suppress(UsageError):
        return bool(field_of(reader, name))
    return False
