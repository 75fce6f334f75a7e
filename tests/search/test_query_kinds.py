"""Every verb that takes a query takes every kind of it, and `where`."""

import random
from collections import Counter, namedtuple

import numpy as np
import pytest

import mmmonkey
from mmmonkey.catalog import verb_named
from mmmonkey.index.queries.hit_stream import Scoring
from mmmonkey.index.queries.occurrences import HitBlock
from mmmonkey.index.queries.query import Query

DICE = random.Random(0)
RECORDS = [
    {"text": " ".join(DICE.choices(["a", "A", "b", "c"], k=DICE.randint(1, 9))), "k": n % 3}
    for n in range(60)
]
WORDS = [record["text"].split() for record in RECORDS]


class Doubled(Query):
    """A kind that the package does not know: a token twice, scored by its hit's length."""

    scoring = Scoring(
        namedtuple("ScoredHit", [*mmmonkey.Hit._fields, "score"]), lambda block: 10 * block.lengths
    )

    def hits_in(self, file, is_context, threads):
        tokens = file.scan.tokens[:]
        starts = np.flatnonzero((tokens[:-1] == tokens[1:]) & (tokens[1:] > 0))

        class InFile:
            member, total = file, len(starts)

            def spots(self, most=None):
                yield HitBlock(starts, np.full(len(starts), 2))

        return InFile()


KINDS = {
    "phrase": (lambda _: "a b", {}, lambda x, y: (x, y) == ("a", "b")),
    "any case": (lambda _: "a b", {"ignore_case": True}, lambda x, y: x in "aA" and y == "b"),
    "pattern": (lambda _: "a|c *", {"pattern": True}, lambda x, _: x in "ac"),
    "new": (lambda index: Doubled(index.reader), {}, lambda x, y: x == y),
}


@pytest.mark.parametrize("where", [None, "k=1"])
@pytest.mark.parametrize("kind", KINDS)
def test_each_verb_agrees_with_a_scan(any_form_of, kind, where):
    index, (make, match, fits) = any_form_of(*RECORDS, unit="word"), KINDS[kind]
    query, match = make(index), match | {"where": where}
    chosen = [n for n in range(len(WORDS)) if not where or n % 3 == 1]
    hits = [(n, i) for n in chosen for i in range(len(WORDS[n]) - 1) if fits(*WORDS[n][i : i + 2])]
    holders = sorted({n for n, _ in hits})
    assert hits

    for sort in "position", "left", "right", "random":
        found = mmmonkey.find(index, query, None, sort=sort, **match).hits
        assert sorted((hit.document, hit.start) for hit in found) == hits
    assert sum(rate.count for rate in mmmonkey.count_by(index, query, "k", **match)) == len(hits)
    assert mmmonkey.count_documents(index, query, **match) == len(holders)
    assert mmmonkey.find_documents(index, any_of=[query, query], **match).tolist() == holders
    others = mmmonkey.find_documents(index, none_of=[query], **match).tolist()
    assert others == [n for n in chosen if n not in holders]

    after = Counter(word for n, i in hits for word in WORDS[n][i + 2 : i + 3])
    tokens, counts, ends = index.next(query, **match)
    assert (dict(zip(tokens, counts, strict=True)), ends) == (after, len(hits) - after.total())

    near = after + Counter(word for n, i in hits for word in WORDS[n][max(i - 1, 0) : i])
    everywhere = Counter(word for n in chosen for word in WORDS[n])
    found = mmmonkey.collocates(index, query, 1, **match)
    assert {row.token: row[1:3] for row in found} == {w: (near[w], everywhere[w]) for w in near}
    fillings = Counter(" ".join(WORDS[n][i : i + 2]) for n, i in hits)
    assert dict(mmmonkey.ngrams(index, like=query, **match)) == fillings


def test_a_score_comes_with_each_hit(index_of):
    index = index_of("a a b c c", unit="word")
    query = Doubled(index.reader)
    assert [hit.score for hit in mmmonkey.find(index, query, sort="left").hits] == [20, 20]
    with verb_named("find").answer({"index": index, "query": query}) as answer:
        assert [(row["match"], row["score"]) for row in answer.rows] == [("a a", 20), ("c c", 20)]


def test_the_scores_of_collocates_are_those_of_the_chosen_documents_alone(index_of):
    whole, part = index_of(*RECORDS, unit="word"), index_of(*RECORDS[1::3], unit="word")
    assert mmmonkey.collocates(whole, "a", where="k=1") == mmmonkey.collocates(part, "a")


@pytest.mark.parametrize("options", [{"unit": "char"}, {"unit": "byte"}, {"tokenizer": "t.json"}])
def test_a_context_with_where_is_the_plain_context_in_those_documents(index_of, options):
    from tokenizers import ByteLevelBPETokenizer

    texts = ["the whale, the whaler", "a whale whal", "whales the whal"]
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(texts * 9, vocab_size=265, show_progress=False)
    tokenizer.save("t.json")
    whole, part = index_of("whale a", *texts, **options), index_of(*texts, **options)
    for context in "", "whal", " whale", "the", "zebra":
        found = whole.next(context, where={"document": [1, 2, 3]})
        assert list(map(np.ndarray.tolist, map(np.array, found))) == list(
            map(np.ndarray.tolist, map(np.array, part.next(context)))
        )
