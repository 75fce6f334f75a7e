"""Choosing the rule for leaks, and applying it to a stream of test items, a test set at a time."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import chain, groupby, islice, tee
from operator import length_hint
from typing import Annotated, NamedTuple

from ..index import CorpusReader
from ..items import TestItem
from ..messages import option
from ..search.defaults import least_length
from ..support.argument_checks import positive_share
from ..support.dask_cluster import spread
from ..support.hints import hint
from ..support.threads import thread_count
from ..text.batch import in_groups
from ..text.units import TextOrIds
from ..verbs.option import Option
from .any_match import AnyMatch, fields_of
from .evidence import Reason
from .verdicts import NO_DOCUMENTS, Verdict, verdicts_on

OF_WORDS, OF_LETTERS = 0.7, 0.8
SET_SIZE = 1 << 22  # characters or ids that are judged together, which bounds the memory

Similarity = Annotated[
    float | None,
    Option(
        "How like an item a near copy must be: 1 less the edits for each of its tokens.",
        "S",
        usual=f"{OF_WORDS}; {OF_LETTERS} for letters or bytes",
    ),
]
ANY_MATCH = Option("Count any match of the shortest length as a leak, as the 13-gram rule does.")


class Judge(NamedTuple):
    """The options of the rule."""

    similarity: float
    any_match: bool
    min_length: int | None
    threads: int
    lists_documents: bool  # under `any_match`, that takes far longer than the verdict

    @classmethod
    def of(
        cls,
        reader: CorpusReader,
        similarity: float | None,
        any_match: bool,
        min_length: int | None,
        threads: int | None,
        lists_documents: bool = True,
    ) -> "Judge":
        if similarity is None:
            similarity = OF_LETTERS if reader.rules.traits.is_small else OF_WORDS
        share = positive_share("similarity", similarity)
        return cls(share, any_match, min_length, thread_count(threads), lists_documents)

    def verdicts(
        self, reader: CorpusReader, items: Iterable[TestItem], scheduler: str | None = None
    ) -> Iterator[tuple[TestItem, Verdict]]:
        sets, again = tee(map(_with_a_hint, _test_sets(items)))
        found = spread(_verdicts, reader, ((self, each) for each in sets), 1, scheduler)
        return zip(chain.from_iterable(again), chain.from_iterable(found), strict=True)


def _verdicts(reader: CorpusReader, task: tuple[Judge, list[TestItem]]) -> list[Verdict]:
    judge, items = task

    def judged(texts: Iterable[TextOrIds]) -> list[Verdict]:
        fields = [fields_of(text, reader.rules) for text in texts]
        return verdicts_on(reader, fields, judge.similarity, judge.min_length, judge.threads)

    verdicts = judged(item.text for item in items)
    if judge.any_match:
        rule = AnyMatch(reader, least_length(reader, judge.min_length))
        return [_by_any_match(rule, *pair, judge) for pair in zip(items, verdicts, strict=True)]
    for number, item in enumerate(items):
        if lines := _lines_of(item):
            each = (line._replace(reason=Reason.PART) for line in judged(lines) if line.leaked)
            parts = (line._replace(similarity=None) for line in each)
            verdicts[number] = reduce(Verdict.joined_with, parts, verdicts[number])
    return verdicts


def _by_any_match(rule: AnyMatch, item: TestItem, verdict: Verdict, judge: Judge) -> Verdict:
    if not rule.has_leaked(item.text):
        return verdict._replace(reason=None, documents=NO_DOCUMENTS)
    documents = rule.documents_of(item.text) if judge.lists_documents else NO_DOCUMENTS
    return verdict._replace(reason=Reason.MATCH, documents=documents)


def _lines_of(item: TestItem) -> list[TextOrIds]:
    """Return the lines of a text file that was taken whole by default, as it may be a list."""
    if not (item.may_be_a_list and isinstance(item.text, (str, bytes))):
        return []
    lines: list[TextOrIds] = [line for line in item.text.splitlines() if line.strip()]
    return lines if len(lines) > 1 else []


def _with_a_hint(items: list[TestItem]) -> list[TestItem]:
    for item in filter(_lines_of, items):
        hint(
            f"{item.file} was read as one item; if each line is one, give"
            f" {option('documents', 'line')}, or else {option('documents', 'file')}"
        )
    return items


def _test_sets(items: Iterable[TestItem]) -> Iterator[list[TestItem]]:
    """Group the items of each file. Files of one item go together, and a huge file is cut up."""
    files = (_marked_if_alone(*each) for each in groupby(items, lambda item: item.file))
    for _, some in groupby(chain.from_iterable(files), lambda pair: pair[0]):
        groups = in_groups((item for _, item in some), _size, SET_SIZE)
        held = next(groups)
        for group in groups:
            if sum(map(_size, group)) < SET_SIZE:  # the last, which may be too few to compare
                held += group
            else:
                yield held
                held = group
        yield held


def _marked_if_alone(file: str, items: Iterator[TestItem]) -> Iterator[tuple[str | None, TestItem]]:
    first = list(islice(items, 2))
    return ((file if len(first) > 1 else None, item) for item in chain(first, items))


def _size(item: TestItem) -> int:
    return length_hint(item.text) + 1
