"""Groups in patterns, and the doubts that the library, the command and the server tell of."""

import json
import re
import warnings

import pytest
from click.testing import CliRunner

import mmmonkey
from mmmonkey.cli import verbs
from mmmonkey.server.corpora import Corpora
from mmmonkey.server.replies import parsed, reply_to

TEXTS = [
    "We will not row. We won't row. I will not sing #loud.",
    "He rowed, she rows (a gig) f(x).",
]


@pytest.fixture
def index():
    records = [
        {"text": text, "boat": boat} for text, boat in zip(TEXTS, ["gig", "skiff"], strict=True)
    ]
    mmmonkey.build_from(records, "a.mmk", unit="word")
    return mmmonkey.open("a.mmk")


@pytest.mark.parametrize(
    ("pattern", "expression"),
    [
        ("(will not|won't) row", r"(will not|won't) row"),
        ("( rowed | rows )", r"rowed|rows"),
        ("row(ed|s|)", r"\brow(ed|s|)\b"),
        ("(We (will *|won't)|she) (row*|sing)", r"(We (will \w+|won't)|she) (row\w*|sing)"),
        ("(a gig)", r"\(a gig\)"),
        ("f(*)", r"f\(x\)"),
        (r"\((a|x)", r"\([ax]"),
    ],
)
def test_parentheses_group_alternatives(index, pattern, expression):
    expected = [found[0] for text in TEXTS for found in re.finditer(expression, text)]
    assert [hit.match for hit in mmmonkey.find(index, pattern, pattern=True).hits] == expected


def test_groups_among_letters_and_ids(index_of):
    assert index_of("GATC GTTC GA C").count("G(A|T)(T| )C", pattern=True) == 3
    assert index_of([1, 2, 3, 1, 4, 3]).count("(1 2|4) 3", pattern=True) == 2


@pytest.mark.parametrize(
    ("pattern", "options", "cause"),
    [
        ("row.*", {}, r"`row\*` for any ending, or `row \. \*` for a full stop"),
        ("We (a|b).*", {}, "regular expression"),
        ("row.*", {"unit": "char"}, r"`row\*\{0,9\}` for any ending, or `row\.\?`"),
        ("#*", {"punctuation": "drop"}, "keeps no token"),
        ("row , *", {"punctuation": "drop"}, "keeps no token"),
        ("(|)", {}, "at least one token"),
        ("(a|" * 30 + ")" * 30, {}, "nested"),
        ("(a|b)" * 9, {}, "may spell 256 words"),
    ],
)
def test_what_would_be_misread_is_refused(index_of, pattern, options, cause):
    with pytest.raises(mmmonkey.UsageError, match=cause):
        index_of(*TEXTS, **{"unit": "word"} | options).count(pattern, pattern=True)


def told(index, verb, query, **keywords):
    """By the library, the command and the server; and the keywords that the last suggests."""
    calls = {
        "count": mmmonkey.Index.count,
        "find": mmmonkey.find,
        "collocates": mmmonkey.collocates,
    }
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        calls[verb](index, query, **keywords)
    assert {(each.category, each.filename) for each in caught} <= {(mmmonkey.HintWarning, __file__)}
    flags = [f"--{name}" if own is True else f"--{name}={own[0]}" for name, own in keywords.items()]
    printed = CliRunner().invoke(verbs, [verb, "a.mmk", query, *flags]).stderr
    asked = {"queries": [query]} if verb == "count" else {"query": query}
    reply = json.loads(reply_to(parsed(verb, json.dumps(asked | keywords)), Corpora.of(index)).body)
    said = " ".join(str(each.message) for each in caught), printed, " ".join(reply.get("hints", []))
    return said, reply.get("suggested")


@pytest.mark.parametrize(
    ("verbs", "query", "keywords", "hint", "suggested"),
    [
        ("count find collocates", "(row|sing)", {}, "only in a pattern", {"pattern": True}),
        ("count find collocates", "will not|won't", {"pattern": True}, "`will (not|won't)`", {}),
        ("count find collocates", "[rs]ow", {"pattern": True}, "no regular expression", {}),
        ("count find", "row", {"where": ["boat=punt"]}, "No document has boat=punt", {}),
        ("find", "row", {"where": ["boat=skiff"]}, "2 hits in other documents", {"where": None}),
        ("find", "we", {}, "2 hits in another case", {"ignore_case": True}),
        ("find", "“she rows”", {}, "without them it has 1 hit", {"query": "she rows"}),
        ("find", " ", {}, "no token", {}),
        ("find", "boat=gig", {}, "a filter", {"where": ["boat=gig"]}),
    ],
)
def test_a_doubt_reaches_every_interface(index, verbs, query, keywords, hint, suggested):
    for verb in verbs.split():
        said, keywords_to_try = told(index, verb, query, **keywords)
        assert [hint in each for each in said] == [True] * 3, said
        assert keywords_to_try == suggested


@pytest.mark.parametrize(
    ("query", "keywords"),
    [
        ("row", {}),
        ("absent", {}),
        ("row|sing", {"pattern": True}),
        ("not (row|sing)", {"pattern": True}),
    ],
)
def test_a_sound_query_gets_none(index, query, keywords):
    for verb in "count", "find":
        (warned, _, replied), _ = told(index, verb, query, **keywords)
        assert warned == replied == ""


def test_other_calls_warn_too(index):
    for call in (
        lambda: index.count_many(["row*"] * 9),
        lambda: mmmonkey.count_by(index, "row", "boat", where={"boat": "punt"}),
        lambda: mmmonkey.ngrams(index, like="will not|won't"),
    ):
        with pytest.warns(mmmonkey.HintWarning):
            call()
