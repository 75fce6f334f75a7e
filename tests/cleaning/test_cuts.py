"""What `--cut-repeats` takes out of a document, and what it leaves around the cut."""

import random

import naive
import pytest
import regex
from shards import lines_of, save_lines
from test_rules import BARE_WORDS, sections_of

import mmmonkey


@pytest.fixture
def cut(cleaned):
    def texts_left(texts, length, reading=None, **options):
        save_lines("a.jsonl", [{"n": n, "text": text} for n, text in enumerate(texts)])
        cleaned("a.jsonl", "b.jsonl", reading, cut_repeats=True, cut_length=length, **options)
        return {record["n"]: record["text"] for record in lines_of("b.jsonl")}

    return texts_left


def naive_passages(texts, length, separator, tokens_of):
    """Each text as a list of its passages that stay, where no passage is blank."""
    repeated, _ = naive.covered({n: tuple(tokens_of(text)) for n, text in enumerate(texts)}, length)
    for number, text in enumerate(texts):
        left, at = [], 0
        for passage in text.split(separator):
            count = len(tokens_of(passage))
            if not repeated[number].issuperset(range(at, at + count)):
                left.append(passage)
            at += count + len(tokens_of(separator))
        if left:
            yield number, separator.join(left)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("at", ["line", "paragraph"])
@pytest.mark.parametrize("unit", ["word", "char", "byte"])
def test_whole_passages_inside_repeats_go(cut, small_steps, unit, at, seed):
    small_steps(rng := random.Random(f"{unit}{at}{seed}"))
    separator = "\n" if at == "line" else "\n\n"

    def passage():
        gaps = [" "] if at == "line" else [" ", "\n"]
        return "".join(rng.choice(["a", "é", "cd"]) + rng.choice(gaps) for _ in range(4))[:-1]

    stock = [passage() for _ in range(6)]
    texts = [
        separator.join(rng.choice([*stock, passage()]) for _ in range(rng.randint(1, 8)))
        for _ in range(25)
    ]
    tokens_of = {"word": str.split, "char": list, "byte": str.encode}[unit]
    length = rng.choice([3, 6, 9]) * (1 if unit == "word" else 3)
    expected = dict(naive_passages(texts, length, separator, tokens_of))
    assert expected != dict(enumerate(texts))
    assert cut(texts, length, {"unit": unit}, cut_at=at) == expected


def test_the_usual_lengths(cleaned):
    for unit, length, gap in ("word", 50, " "), ("char", 200, ""):
        line = [chr(0x4E00 + n) if unit == "char" else f"w{n}" for n in range(length)]
        texts = [gap.join(line), gap.join(line[1:]), gap.join(line)]
        save_lines("a.jsonl", [{"text": text} for text in texts])
        cleaned("a.jsonl", "b.jsonl", {"unit": unit}, cut_repeats=True)
        assert [record["text"] for record in lines_of("b.jsonl")] == texts[:2]


@pytest.mark.parametrize("at", ["line", "paragraph", "token"])
def test_a_document_that_repeats_itself_is_left_alone(cut, at):
    texts = ["Is 91 a prime?\n\nIs 91 a prime?\n\nNo.", "ha " * 40]
    assert cut(texts, 3, cut_at=at) == dict(enumerate(texts))


@pytest.mark.parametrize(
    ("reading", "second", "left"),
    [
        ({}, "They said one two three, or not.", "They said one two three, or not."),
        ({}, "x\r\n  one two\r\n\r\n\tthree \r\ny\r\n", "x\r\ny\r\n"),
        ({}, "x one\ntwo\nthree y", "x one\nthree y"),
        ({}, "x\n\none two three\n", "x\n\n"),
        (BARE_WORDS, "{\nOne, two\n--\nTHREE!\n😀", "{\n😀"),
        (BARE_WORDS, "One, two, three.", None),
    ],
)
def test_the_text_around_whole_lines(cut, reading, second, left):
    assert cut(["one two three", second], 3, reading).get(1) == left


@pytest.mark.parametrize(
    ("reading", "second", "left"),
    [
        ({}, "Well,ONE two three,four", "Well,,four"),
        ({}, "One two three\n\nÉtÉ  “x”", "ÉtÉ  “x”"),
        ({}, "x one two three\n\ny", "x\n\ny"),
        ({}, "x one two three.", "x ."),
        ({}, "so(one two three)then", "so(then"),
        (BARE_WORDS, "Stop! One, two, three. Go", "Stop! Go"),
        (BARE_WORDS, "Stop! One, two, three", "Stop!"),
        (BARE_WORDS, "one two three 🇦🇹 go", "🇦🇹 go"),
        ({"unit": "char"}, " \nONE TWO three", None),
    ],
)
def test_the_text_around_tokens(cut, reading, second, left):
    texts = ["(one two three)", second]
    assert cut(texts, 3, {"lowercase": True} | reading, cut_at="token").get(1) == left


@pytest.mark.parametrize("kind", ["char", "word", "byte", "tokenizer"])
def test_a_cut_never_splits_a_grapheme(cut, cleaned, kind):
    from tokenizers import ByteLevelBPETokenizer

    rng = random.Random(1)
    graphemes = [
        "a",
        " ",
        "é",
        "è",
        "中",
        "丮",
        "🇦🇺",
        "🇦🇹",
        "👍🏽",
        "👍🏿",
        "👩‍🔬",
        "👩‍🚀",
        "q\u0301",
    ]
    texts = ["".join(rng.choices(graphemes, k=rng.randint(1, 40))) + "a" for _ in range(60)]
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(texts, vocab_size=261, show_progress=False)
    tokenizer.save("tokenizer.json")
    reading = (
        {"unit": None, "tokenizer": "tokenizer.json"} if kind == "tokenizer" else {"unit": kind}
    )
    length = {"word": 3, "char": 4}.get(kind, 9)
    left = cut(texts, length, reading, cut_at="token")
    assert sum(text != texts[number] for number, text in left.items()) > 20
    for number, text in left.items():
        whole = iter(regex.findall(r"\X", texts[number]))
        assert all(each in whole for each in regex.findall(r"\X", text))
    cleaned("a.jsonl", "b.mmk", reading, cut_repeats=True, cut_length=length, cut_at="token")
    mmmonkey.build("b.jsonl", "fresh.mmk", **reading)
    assert sections_of("b.mmk") == sections_of("fresh.mmk")


def test_the_tokens_that_are_cut_are_counted(cleaned):
    save_lines("a.jsonl", [{"text": "one two\nthree"}, {"text": "x\none two\nthree\ny"}])
    for unit, length, lost in ("word", 3, 3), ("char", 9, len("one two\nthree\n")):
        options = {"cut_repeats": True, "cut_length": length, "log": "log.jsonl"}
        result = cleaned("a.jsonl", "b.mmk", {"unit": unit}, **options)
        assert result.removed["cut-repeats"] == (0, lost, 1)
        assert result.tokens == mmmonkey.open("b.mmk").info.tokens
        [entry] = lines_of("log.jsonl")
        assert (entry["start"], entry["tokens"]) == (1 if unit == "word" else 2, lost)


def test_leaks_and_cuts_each_have_their_own_length(cleaned):
    leak = " ".join(f"w{n}" for n in range(13))
    save_lines("test.jsonl", [{"text": f"x {leak} y"}])
    save_lines("a.jsonl", [{"text": leak}, {"text": "a b c"}, {"text": "a b c"}])
    options = {"against": "test.jsonl", "cut_repeats": True, "any_match": True}
    assert cleaned("a.jsonl", "b.jsonl", cut_length=50, **options).documents == 2
    assert cleaned("a.jsonl", "b.jsonl", cut_length=3, min_length=14, **options).documents == 2
