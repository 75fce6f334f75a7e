from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest

import pytest

import mmmonkey

TEXTS = "abracadabra alakazam", "a bard cabal marks a drama"
SAMPLERS = [
    {},
    {"temperature": 0.9},
    {"top_k": 2},
    {"max_copy": 6},
    {"whole": True},
    {"model": "kneser-ney", "longest_copy": True},
    {"model": "fallback"},
]


@pytest.mark.parametrize("options", SAMPLERS, ids=str)
def test_samples_do_not_depend_on_how_they_are_read(any_index_of, monkeypatch, options):
    monkeypatch.setattr("mmmonkey.generation.monkey.BLOCK", 50)
    index = any_index_of(*(text * 3 + text[:4] for text in TEXTS), TEXTS[0][::-1] + TEXTS[1])

    def four():
        return list(mmmonkey.stream(index, 3, 900, count=4, seed=3, **options))

    expected = [sample.read() for sample in four()]
    assert len(set(expected)) == 4
    turns = list(zip_longest(*four(), fillvalue=""))
    assert list(map("".join, zip(*turns, strict=True))) == expected
    assert [sample.read() for sample in four()[::-1]] == expected[::-1]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(mmmonkey.Sample.read, four())) == expected


def test_nearby_seeds_share_no_sample(index_of):
    index = index_of(TEXTS[0] + TEXTS[1])
    drawn = [text for s in range(20) for text in mmmonkey.samples(index, 1, 40, count=20, seed=s)]
    assert len({text[10:30] for text in drawn}) == 400


def test_a_seed_gives_the_monkeys_first_sample_that_it_gave_in_the_first_release(index_of):
    samples = mmmonkey.samples(index_of(*TEXTS), 2, 24, count=2, seed=7)
    assert next(samples) == "ba dababacazarks brabara"
