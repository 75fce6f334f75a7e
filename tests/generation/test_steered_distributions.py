"""Whatever way a token is drawn, it follows the model's definition as the options change it."""

import random
from collections import Counter

import model_oracle
import oracle
import pytest
from scipy.stats import chisquare

import mmmonkey

DICE, LETTERS = random.Random(0), "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
WEIGHTS = [1 / rank for rank in range(1, len(LETTERS) + 1)]
TEXTS = ["".join(DICE.choices(LETTERS, WEIGHTS, k=size)) for size in [1500, 600, *[7] * 30]]
CORPUS = list(map(tuple, TEXTS))
DRAWS = 3000
OPTIONS = [
    {},
    {"temperature": 0.6},
    {"temperature": 2.5},
    {"top_p": 0.8},
    {"top_k": 7},
    {"temperature": 1.5, "top_k": 30, "top_p": 0.9},
    {"max_copy": 2},
    {"max_copy": 2, "temperature": 0.002},
    {"max_copy": 1, "top_p": 0.7},
    {"max_copy": 2, "top_k": 2},
]


def allowed(weights, prompt, max_copy=None, **_):
    copies = oracle.following(CORPUS, tuple(prompt[-max_copy:])) if max_copy else {}
    return {t: p for t, p in weights.items() if isinstance(t, str) and t not in copies and p}


def steered(weights, temperature=1, top_k=None, top_p=1, **_):
    ranked = sorted(weights, key=lambda token: (-round(weights[token], 14), token))[:top_k]
    tempered = [(weights[token] / weights[ranked[0]]) ** (1 / temperature) for token in ranked]
    ahead = [sum(tempered[:rank]) / sum(tempered) for rank in range(len(ranked))]
    each = zip(ranked, tempered, ahead, strict=True)
    return Counter({token: weight for token, weight, before in each if before < top_p - 1e-12})


def assert_follows(samples, weights):
    """Rare tokens are counted together."""
    drawn = Counter(sample[-1] for sample in samples)
    assert drawn.keys() <= weights.keys()
    expected = {token: DRAWS * weight / weights.total() for token, weight in weights.items()}
    common = [token for token in sorted(expected, key=expected.get) if expected[token] >= 8][1:]
    cells = [(drawn[token], expected[token]) for token in common]
    cells.append((DRAWS - sum(n for n, _ in cells), DRAWS - sum(n for _, n in cells)))
    assert len(cells) == 1 or chisquare(*zip(*cells, strict=True)).pvalue > 1e-5


@pytest.mark.one_in(2)
@pytest.mark.parametrize("name", ["KneserNey", "Fallback"])
def test_a_smoothed_model(any_index_of, name):
    model = getattr(mmmonkey, name)(any_index_of(*TEXTS), 3)
    slow = getattr(model_oracle, name)(CORPUS, 3)
    for prompt in "aa", TEXTS[0][40:42]:
        for options in OPTIONS:
            weights = allowed(slow.distribution(tuple(prompt)), prompt, **options)
            asked = {"count": DRAWS, "prompt": prompt, "model": model, "seed": 1, **options}
            assert_follows(
                mmmonkey.samples(model.index, None, 1, **asked), steered(weights, **options)
            )


def test_the_monkey_backs_off_to_the_longest_context_with_a_choice(any_index_of):
    index = any_index_of(*TEXTS)
    for prompt in "baa", TEXTS[0][40:43]:
        for options in OPTIONS[1:]:
            endings = (oracle.following(CORPUS, tuple(prompt[i:])) for i in range(4))
            weights = next(filter(None, (allowed(seen, prompt, **options) for seen in endings)))
            samples = mmmonkey.samples(index, 4, 1, count=DRAWS, prompt=prompt, seed=1, **options)
            assert_follows(samples, steered(weights, **options))


@pytest.mark.parametrize("name", ["infinity", "bags"])
def test_the_other_models_follow_their_own_probabilities(index_of, name):
    index, prompt = index_of(*TEXTS, TEXTS[0][:80]), TEXTS[0][:60]
    bags = mmmonkey.bags(index, 5)
    model = mmmonkey.Infinity(index) if name == "infinity" else mmmonkey.BagModel(index, bags, 2)
    weights = {letter: model.probability(prompt, letter) for letter in set("".join(TEXTS))}
    for options in OPTIONS[:4]:
        asked = {"count": DRAWS, "prompt": prompt, "model": model, "seed": 1, **options}
        assert_follows(mmmonkey.samples(index, None, 1, **asked), steered(weights, **options))


def test_a_seed_gives_one_text_whatever_tables_are_kept(index_of, monkeypatch):
    def texts():
        model = mmmonkey.KneserNey(index_of(*TEXTS), 3)
        return [model.sample(500, top_p=0.9, seed=3) for _ in range(2)]

    kept = texts()
    monkeypatch.setattr("mmmonkey.models._next_tables.MOST_KEPT", 2000)
    assert len({*kept, *texts()}) == 1
