"""Patterns, and the other kinds of query that run on the pattern matcher."""

import re

from ...errors import WrongTypeError
from ...support.hints import hint, hint_at_pattern, may_be_pattern
from ...text.pattern_parser import ONE_TOKEN, Gap, PatternPiece, parse, plain, with_groups
from ...verbs.cells import clip
from ..readers.corpus_reader import CorpusReader
from ..readers.file_reader import FileReader
from .hit_stream import HitStream
from .pattern_matcher import PatternHits
from .pattern_steps import steps_of
from .query import Query

ESCAPED = re.compile(r"\\[^wdsb]|\*\{")  # not the escapes that only a regex would use
HABIT = re.compile(r"[\[\]^$+{]|\.(?=\?)|\)[?*]|\\[wdsb]")


class Pieces(Query):
    """A query that is a sequence of literal texts, gaps and alternatives."""

    def __init__(self, reader: CorpusReader, pieces: list[PatternPiece], any_case: bool) -> None:
        super().__init__(reader)
        self._pieces, self._any_case = pieces, any_case
        gaps = [each.most for each in pieces if isinstance(each, Gap) and each.least == each.most]
        self.wildcard_length = sum(gaps) if len(gaps) == len(pieces) else None

    def hits_in(self, file: FileReader, is_context: bool, threads: int | None) -> PatternHits:
        return PatternHits(file, steps_of(file, self._pieces, self._any_case, is_context), threads)


class Pattern(Pieces):
    def __init__(self, reader: CorpusReader, text: object, any_case: bool) -> None:
        self._text, traits, codec = _as_text(text), reader.rules.traits, reader.members[0].codec
        tokens_of = (lambda word: codec.cuttings(word)[0]) if traits.is_prose else None
        super().__init__(reader, parse(self._text, traits, tokens_of), any_case)

    def hint_at(self, hits: HitStream) -> None:
        if grouped := with_groups(self._text):
            hint(
                f"The pattern was read as `{clip(grouped, 200)}`; parentheses make a longer"
                " alternative, as in `(do not|never)`"
            )
        if (habit := HABIT.search(ESCAPED.sub("_", self._text))) and not hits.total:
            hint(
                f"A pattern is no regular expression, so `{habit[0]}` has no special meaning; write"
                " (cat|dog) for either, and *{0,3} for a gap"
            )


class PhraseInAnyCase(Pieces):
    def __init__(self, reader: CorpusReader, text: object) -> None:
        self._text = _as_text(text)
        super().__init__(reader, plain(self._text), True)

    def hint_at(self, hits: HitStream) -> None:
        if may_be_pattern(self._text) and not hits.total:
            hint_at_pattern()


class EveryToken(Pieces):
    def __init__(self, reader: CorpusReader) -> None:
        super().__init__(reader, [ONE_TOKEN], False)


def _as_text(query: object) -> str:
    if not isinstance(query, str):
        raise WrongTypeError("A pattern, or a query in any case, must be text.")
    return query
