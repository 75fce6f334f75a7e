"""What `clean` removes, against the slow and obvious way to do it."""

import functools
import itertools
import json
import random
from pathlib import Path

import forge
import pytest
from corpora import SPELLINGS

import mmmonkey
from mmmonkey.building.budget import Budget

OPTIONS = ("drop", "drop_query", "against", "duplicates", "near", "cut_repeats")


def runs(tokens, length):
    return [tokens[start : start + length] for start in range(len(tokens) - length + 1)]


def covered(corpus, length):
    """For each document, its tokens in runs that also start earlier; and where runs first start."""
    firsts, found = {}, {}
    for number, tokens in corpus.items():
        found[number] = set()
        for start, run in enumerate(runs(tokens, length)):
            if firsts.setdefault(run, (number, start)) != (number, start):
                found[number].update(range(start, start + length))
    return found, firsts


def holds(tokens, item, length):
    if len(item) < 8:
        return tokens == item
    length = min(length, len(item))
    return bool(set(runs(tokens, length)) & set(runs(item, length)))


def naive(documents, length, drop=(), drop_query=(), against=(), **others):
    """The documents that are left, by their numbers, and the log."""
    corpus, log = dict(enumerate(documents)), []

    def remove(reason, is_doomed):
        for number in [number for number in corpus if is_doomed(number, corpus[number])]:
            log.append((number, 0, len(corpus.pop(number)), reason))

    remove("drop", lambda number, _: number in drop)
    remove("drop-query", lambda _, own: any(q in runs(own, len(q)) for q in drop_query))
    remove("against", lambda _, own: any(holds(own, item, length) for item in against))
    if others.get("duplicates"):
        remove(
            "duplicates", lambda number, own: any(corpus[n] == own for n in corpus if n < number)
        )
    if share := others.get("near"):
        repeated, _ = covered(corpus, length)
        remove("near", lambda number, own: len(repeated[number]) / len(own) >= share)
    if others.get("cut_repeats"):
        repeated, _ = covered(corpus, length)
        remove("cut-repeats", lambda number, own: len(repeated[number]) == len(own))
        for number, own in corpus.items():
            for is_cut, same in itertools.groupby(range(len(own)), repeated[number].__contains__):
                if is_cut:
                    places = list(same)
                    log.append((number, places[0], len(places), "cut-repeats"))
            corpus[number] = tuple(t for at, t in enumerate(own) if at not in repeated[number])
    return corpus, sorted(log)


def random_corpus(rng, spelling):
    """New text, copies, and patchworks of both, with periodic stretches."""
    symbols, documents = rng.choice([2, 5, 300]), []

    def piece():
        match rng.randrange(5) if documents else 0:
            case 0 | 1:
                return [rng.randrange(symbols) for _ in range(rng.choice([1, 3, 20, 150]))]
            case 2:
                return [rng.randrange(symbols) for _ in range(rng.randint(1, 3))] * rng.randint(
                    1, 70
                )
        earlier = rng.choice(documents)
        return earlier[rng.choice([0, rng.randrange(len(earlier))]) :][: rng.choice([9, 140, 999])]

    for _ in range(rng.randint(2, 14)):
        documents.append([n for _ in range(rng.choice([1, 1, 2, 4])) for n in piece()])
        documents += [rng.choice(documents)] * (rng.random() < 0.3)
    if spelling.unit == "byte":  # none that continues a character
        documents = [[n % 60 + 1 for n in document] for document in documents]
    return list(map(spelling.tokens, documents))


def random_options(rng, documents, names):
    def excerpt(lengths):
        document = rng.choice(documents)
        return document[rng.choice([0, rng.randrange(len(document))]) :][: rng.choice(lengths)]

    options = {
        "drop": rng.sample(range(len(documents)), rng.randint(1, 2)),
        "drop_query": [excerpt([9, 30]) for _ in range(rng.randint(1, 2))],
        "against": [excerpt([1, 3, 7, 8, 40]) + excerpt([0, 0, 12]) for _ in range(3)],
        "duplicates": True,
        "near": rng.choice([0.1, 0.5, 0.8, 1]),
        "cut_repeats": True,
    }
    return {name: options[name] for name in names}


def keywords(options, spelling):
    given = dict(options)
    if "drop" in given:
        given["drop"] = [f"document={number}" for number in given["drop"]]
    if "drop_query" in given:
        given["drop_query"] = list(map(spelling.query, given["drop_query"]))
    if "against" in given:
        import pyarrow.parquet

        items = pyarrow.table({"text": list(map(spelling.query, given["against"]))})
        pyarrow.parquet.write_table(items, "items.parquet")
        given["against"] = "items.parquet"
    return given


def lines_of(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def sections_of(path):
    """But for where the documents came from."""
    sections, settings = forge.read(Path(path).read_bytes())
    apart = ("sources", "document_lines", "page_sums")
    kept = {
        key: a.tobytes() for key, a in sections.items() if not any(n in str(key) for n in apart)
    }
    return kept, settings


EVERY_CHOICE = [
    names for count in range(len(OPTIONS) + 1) for names in itertools.combinations(OPTIONS, count)
]


@pytest.mark.parametrize("unit", ["char", "word", "byte", "id", "sparse id"])
def test_every_combination(any_index_of, unit, monkeypatch, request):
    rng, spelling = random.Random(request.node.name), SPELLINGS[unit]
    for names in EVERY_CHOICE[["char", "word", "byte", "id", "sparse id"].index(unit) :: 5]:
        documents, length = random_corpus(rng, spelling), rng.choice([1, 2, 4, 13, 127, 128, 200])
        options = random_options(rng, documents, names)
        index = any_index_of(*map(spelling.query, documents), unit=spelling.unit)
        budget = Budget(rng.choice([4000, 10**8]), rng.randint(1, 3))
        monkeypatch.setattr("mmmonkey.cleaning.entry.plan_budget", lambda *_, b=budget: b)
        monkeypatch.setattr("mmmonkey.index.streaming.MOST_POSITIONS", rng.choice([61, 1 << 17]))
        monkeypatch.setattr("mmmonkey.index.remains.STEP", rng.choice([3, 1000]))
        monkeypatch.setattr("mmmonkey.suffixes.reusing.STEP", rng.choice([50, 1000]))
        monkeypatch.setattr("mmmonkey.suffixes.sifting.STEP", rng.choice([20, 150]))
        monkeypatch.setattr(Budget, "page_cache", lambda _: 10**8)
        corpus, log = naive(documents, length, **options)
        given = keywords(options, spelling) | {"min_length": length, "overwrite": True}
        if not corpus:
            with pytest.raises(mmmonkey.UsageError, match="No document would be left"):
                mmmonkey.clean(index, "out.mmk", **given)
            continue

        cleaned = mmmonkey.clean(index, "out.mmk", log="log.jsonl", **given)
        entries = lines_of("log.jsonl")
        assert [(e["document"], e["start"], e["tokens"], e["reason"]) for e in entries] == log
        assert cleaned[:2] == (len(corpus), sum(map(len, corpus.values())))
        assert [name.replace("-", "_") for name in cleaned.removed] == list(names)
        for reason, removed in cleaned.removed.items():
            assert removed.tokens == sum(tokens for *_, tokens, why in log if why == reason)
        check_matches(entries, documents, options, length)

        expected = list(map(spelling.query, corpus.values()))
        monkeypatch.setattr("mmmonkey.building.entry.plan_budget", lambda *_: Budget(10**8, 1))
        mmmonkey.build_from(expected, "fresh.mmk", unit=spelling.unit)
        assert sections_of("out.mmk") == sections_of("fresh.mmk")
        if unit != "byte":
            mmmonkey.clean(index, "out.jsonl", **given)
            assert [record["text"] for record in lines_of("out.jsonl")] == expected


def check_matches(entries, documents, options, length):
    """Each names the first item or copy, among what the options before its own had left."""

    @functools.cache
    def left_for(reason):
        earlier = OPTIONS[: OPTIONS.index(reason.replace("-", "_"))]
        gone = {e["document"] for e in entries if e["reason"].replace("-", "_") in earlier}
        left = {number: own for number, own in enumerate(documents) if number not in gone}
        return left, covered(left, length)[1]

    for entry in entries:
        own, match, reason = documents[entry["document"]], entry["match"], entry["reason"]
        if reason == "against":
            items = options["against"]
            assert match["item"] == [holds(own, item, length) for item in items].index(True)
        elif reason == "duplicates":
            assert match["document"] == min(n for n, d in left_for(reason)[0].items() if d == own)
        elif reason in ("near", "cut-repeats"):
            candidates = runs(own, length) if reason == "near" else [own[entry["start"] :][:length]]
            place = match["document"], match["start"]
            assert place in map(left_for(reason)[1].get, candidates)
            assert place < (entry["document"], entry["start"] if reason != "near" else len(own))


def texts_left(index, **options):
    mmmonkey.clean(index, "out.jsonl", overwrite=True, **options)
    return [record["text"] for record in lines_of("out.jsonl")]


def test_a_copy_stays_if_its_first_is_dropped(any_index_of):
    index = any_index_of("a b c d", "a b c d", "a b c d", "x a b c d", unit="word")
    options = {"duplicates": True, "cut_repeats": True, "min_length": 3}
    assert texts_left(index, drop="document=0", **options) == ["a b c d", "x"]


def test_each_drop_removes_by_itself(index_of):
    records = [{"text": t, "lang": lang, "year": y} for t, lang, y in ["ae1", "bf2", "cg3", "de4"]]
    assert texts_left(index_of(*records), drop=["lang=f", "year=4", "lang=g"]) == ["a"]


@pytest.mark.parametrize(
    ("options", "second", "left"),
    [
        ({"unit": "word"}, "Well,ONE two three,four", "Well, ,four"),
        ({"unit": "word"}, "so(one two three)then", "so( )then"),
        ({"unit": "word"}, "One two three\n\nÉtÉ  “x”", "ÉtÉ  “x”"),
        ({"unit": "word"}, "x one two three\n\ny", "x\n\ny"),
        ({"unit": "word", "punctuation": "drop"}, "Stop! One, two, three. Go", "Stop! Go"),
        ({"unit": "word", "punctuation": "drop"}, "Stop! One, two, three", "Stop!"),
        ({"unit": "char"}, " \nONE TWO three", None),
    ],
)
def test_the_text_around_a_cut(index_of, monkeypatch, options, second, left):
    index = index_of("one two three", second, lowercase=True, **options)
    for size in 1, 2, 1000:
        monkeypatch.setattr("mmmonkey.index.streaming.MOST_POSITIONS", size)
        assert texts_left(index, cut_repeats=True, min_length=3)[1:] == [left] * bool(left)


@pytest.mark.parametrize("kind", ["byte", "tokenizer"])
def test_a_cut_never_splits_a_character(index_of, kind):
    from tokenizers import ByteLevelBPETokenizer

    rng, letters = random.Random(1), "aéèÅ中丮渭😀😁"
    texts = ["".join(rng.choices(letters, k=rng.randint(1, 40))) for _ in range(60)]
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(texts, vocab_size=261, show_progress=False)
    tokenizer.save("tokenizer.json")
    options = {"unit": kind} if kind == "byte" else {"tokenizer": "tokenizer.json"}
    index = index_of(*({"text": text, "n": n} for n, text in enumerate(texts)), **options)
    for name in "out.jsonl", "out.mmk":
        cleaned = mmmonkey.clean(index, name, cut_repeats=True, min_length=7)
    assert cleaned.removed["cut-repeats"].shortened > 20
    for record in lines_of("out.jsonl"):
        whole = iter(texts[record["n"]])
        assert all(letter in whole for letter in record["text"])
    mmmonkey.build("out.jsonl", "fresh.mmk", **options)
    assert sections_of("out.mmk") == sections_of("fresh.mmk")


def test_short_items_are_counted(index_of):
    long = "a b c d e f g h"
    index = index_of("Yes", "Yes indeed", "Oh Yes", f"x {long} y", unit="word")
    Path("test.jsonl").write_text(
        json.dumps({"q": long, "a": "Yes", "id": 7}) + '\n{"q": "z", "a": ""}'
    )
    options = {"against": "test.jsonl", "field": ["q", "a"], "log": "log.jsonl"}
    cleaned = mmmonkey.clean(index, "out.jsonl", **options)
    assert (cleaned.items, cleaned.short_items) == (2, 2)
    assert [record["text"] for record in lines_of("out.jsonl")] == ["Yes indeed", "Oh Yes"]
    item = {"file": "test.jsonl", "item": 0, "line": 1, "metadata": {"id": 7}}
    assert [e["match"] for e in lines_of("log.jsonl")] == [item | {"field": name} for name in "aq"]
