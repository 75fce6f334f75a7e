"""Wrong types and senseless options end in our own errors."""

import os

import numpy as np
import pytest

import mmmonkey


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"unit": "letter"}, "must be one of char, grapheme"),
        ({"order": 0}, "order must be at least 1"),
        ({"order": 2.5}, "order must be a whole number"),
        ({"documents": "page"}, "must be one of file"),
        ({"lowercase": "no"}, "True or False"),
        ({"unit": "byte", "lowercase": True}, "lowercase=True needs text"),
        ({"unit": "id", "documents": "line"}, "separator="),
        ({"unit": "word", "separator": 3}, "are for ids"),
        ({"unit": "word", "tokenizer": "any"}, "cannot go with unit="),
        ({"dtype": "float32"}, "integer type"),
        ({"encoding": "rot13"}, "not a known text encoding"),
        ({"errors": "ignore"}, "strict, replace"),
        ({"threads": 0}, "threads must be at least 1"),
        ({"memory": "lots"}, "size such as"),
        ({"units": "word"}, "no option 'units'"),
    ],
)
def test_build_options(options, complaint):
    with pytest.raises(mmmonkey.UsageError, match=complaint):
        mmmonkey.build_from(["text"], "a.mmk", **options)
    assert not os.listdir()


@pytest.mark.parametrize(
    "documents",
    [
        "one string",
        5,
        ["a", 5],
        [[1], "a"],
        [[1.5]],
        [[-1]],
        [[2**63]],
        [[2**70]],
        [[[1]]],
        np.arange(3),
    ],
)
def test_documents(documents):
    with pytest.raises((mmmonkey.WrongTypeError, mmmonkey.InputError)):
        mmmonkey.build_from(documents, "a.mmk")


@pytest.mark.parametrize(
    "query",
    ["text", None, 5, [1.0], ["1"], [[1]], [-1], [2**63], [2**70], b"\1"]
    + [np.array(ids) for ids in ([1.0], [[1]], [-1], [2**63], [True])],
)
def test_id_queries(index_of, query):
    index = index_of([1, 2, 3])
    for ask in index.count, index.next, index.matches, lambda one: index.count_many([one]):
        with pytest.raises(mmmonkey.UsageError):
            ask(query)


def test_an_id_too_wide_for_the_tokens_is_absent_not_dropped(index_of):
    index = index_of([1, 2, 3])
    queries = [[1, 2 + 2**bits] for bits in (8, 16, 32, 62)]
    assert [*map(index.count, queries), *index.count_many(np.array(queries))] == [0] * 8


@pytest.mark.parametrize(
    "call",
    [
        lambda index: index.count([1]),
        lambda index: index.count_many("ab"),
        lambda index: index.count_many(np.array(3)),
        lambda index: index.concordance(0),
        lambda index: index.concordance(1, -1),
        lambda index: index.document(1),
        lambda index: mmmonkey.sample(index, 0),
        lambda index: mmmonkey.sample(index, length=-1),
        lambda index: mmmonkey.sample(index, seed="7"),
        lambda index: mmmonkey.entropy(index, 0),
        lambda index: mmmonkey.entropy_profile(index, 2, min_order=3),
        lambda index: mmmonkey.entropy_profile(index, 10**12),
        lambda index: mmmonkey.entropy("0.mmk", 2),
        lambda index: mmmonkey.find(index, ""),
        lambda index: mmmonkey.find(index, "a", sort="up"),
        lambda index: mmmonkey.find_documents(index),
        lambda index: mmmonkey.find_documents(index, "abc"),
        lambda index: mmmonkey.ngrams(index, 2, 0),
        lambda index: mmmonkey.repeats(index, 0),
        lambda index: mmmonkey.overlap(index, "abc"),
        lambda index: mmmonkey.KneserNey(index, 0),
        lambda index: mmmonkey.KneserNey(index).score("abc"),
        lambda index: mmmonkey.KneserNey(index).probability("a", "bc"),
        lambda index: mmmonkey.sample(index, model="markov"),
        lambda index: mmmonkey.sample(index, 3, model="infinity"),
        lambda index: mmmonkey.sample(index, temperature=-1),
        lambda index: mmmonkey.sample(index, top_p=0),
        lambda index: mmmonkey.sample(index, top_p=float("nan")),
        lambda index: mmmonkey.sample(index, count=2),
        lambda index: mmmonkey.sample(index, np.arange(2)),
        lambda index: mmmonkey.sample(index, np.arange(2), model="fallback"),
        lambda index: mmmonkey.sample(index, model=np.arange(2)),
        lambda index: mmmonkey.read_items(index, "a.txt", infini_gram_version=np.arange(2)),
        lambda index: mmmonkey.clean(index, "a.jsonl", field=np.array(["a", "b"])),
        lambda index: mmmonkey.open(3),
        lambda index: mmmonkey.build([None], "a.mmk"),
    ],
)
def test_calls(index_of, call):
    with pytest.raises(mmmonkey.UsageError):
        call(index_of("abc"))


def test_an_array_serves_as_a_list_of_conditions(index_of):
    index = index_of(*({"text": "a", "k": k} for k in range(3)))
    where = np.array(["k=0", "k=2"])
    assert index.count("a", where=where) == len(list(mmmonkey.find(index, "a", where=where))) == 2
    assert mmmonkey.clean(index, "a.jsonl", drop=where).documents == 1


def test_an_order_beyond_every_document(index_of):
    index = index_of("abc", "a")
    assert mmmonkey.entropy(index, 10**15).ngrams == 0
    assert mmmonkey.sample(index, 10**15, 10**15) == "abc"


@pytest.mark.parametrize(
    "error", [KeyError("mine"), TypeError("mine"), FileNotFoundError(2, "mine")]
)
def test_the_callers_exception_stays_the_callers(index_of, error):
    def texts():
        yield "a b"
        raise error

    index = index_of("a b a c a b " * 9, unit="word")
    calls = [
        lambda: list(mmmonkey.chunk(index, texts())),
        lambda: mmmonkey.Chunker(index_of("abab")).lexicon(texts()),
        lambda: mmmonkey.compression(index, texts(), count=2),
        lambda: mmmonkey.KneserNey(index).score(texts()),
        lambda: list(mmmonkey.overlap(index, texts())),
        lambda: mmmonkey.find_documents(index, texts()),
        lambda: index.count_many(texts()),
        lambda: mmmonkey.build_from(texts(), "a.mmk"),
        lambda: mmmonkey.write_report(
            index, texts(), mmmonkey.overlap(index, ["a", "b"]), "a.html"
        ),
    ]
    for call in calls:
        with pytest.raises(type(error)) as caught:
            call()
        assert caught.value is error


@pytest.mark.parametrize("text", ["word " * 80, "and/or " * 900, "語" * 100])
def test_a_text_in_place_of_a_path(index_of, text):
    index = index_of("some text")
    for call in (
        lambda: mmmonkey.build(text, "a.mmk"),
        lambda: mmmonkey.entropy_table(text),
        lambda: mmmonkey.clean(index, "a.jsonl", against=text),
    ):
        with pytest.raises(mmmonkey.Error, match="too long") as caught:
            call()
        assert len(str(caught.value)) < 200
