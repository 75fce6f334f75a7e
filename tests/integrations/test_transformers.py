"""The processors in a real `generate()`, with distilgpt2."""

import random
import subprocess
import sys

import numpy as np
import pytest

import mmmonkey

NAME, END, RUN = "distilbert/distilgpt2", 50256, 4
DICE = random.Random(0)
PARTS = [
    ["The keeper", "A pilot", "Our engineer", "The harbour master"],
    ["logged", "inspected", "repaired", "signed for"],
    ["the north beacon", "a bilge pump", "the tide gauge", "both winches"],
    ["at dawn.", "before the storm.", "on the late watch.", "after high water."],
]
LOGS = [" ".join(DICE.choice(part) for _ in range(5) for part in PARTS) for _ in range(44)]
PROMPTS = ["The keeper logged", "On Monday, as usual, the harbour master inspected the"]
WAYS = {"greedy": {}, "sampled": {"do_sample": True}, "beams": {"num_beams": 3}}

pytestmark = pytest.mark.xdist_group("transformers")  # so that only one worker loads the model


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    from mmmonkey.integrations import transformers as processors

    class Kit:
        Interpolate, NoCopy = processors.Interpolate, processors.NoCopy
        tokenizer = transformers.AutoTokenizer.from_pretrained(NAME, padding_side="left")
        network = transformers.AutoModelForCausalLM.from_pretrained(NAME)
        tensor = staticmethod(torch.tensor)

        def generate(self, prompts, *steps, pad=END, **way):
            self.tokenizer.pad_token_id = pad
            batch = self.tokenizer(prompts, return_tensors="pt", padding=True)
            torch.manual_seed(0)
            ids = self.network.generate(
                **batch, logits_processor=list(steps), max_new_tokens=14, pad_token_id=pad, **way
            )
            return ids.tolist(), batch.input_ids.shape[1]

    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    kit, path = Kit(), tmp_path_factory.mktemp("logs") / "logs.mmk"
    mmmonkey.build_from(LOGS[:40], path, tokenizer=NAME)
    kit.index = mmmonkey.open(path)
    kit.model = mmmonkey.KneserNey(kit.index, 4)
    return kit


def runs(ids, start=0):
    """Those that end at `start` or later."""
    return {tuple(ids[end - RUN : end]) for end in range(max(start + 1, RUN), len(ids) + 1)}


@pytest.mark.one_in(2)
@pytest.mark.parametrize("way", WAYS)
def test_no_run_gets_through_where_many_would(kit, way):
    corpus = set().union(*map(runs, kit.tokenizer(LOGS[:40]).input_ids))
    copying, guard = kit.Interpolate(kit.model, 0.9, end=END), kit.NoCopy(kit.index, RUN)
    rows, start = kit.generate(PROMPTS, copying, **WAYS[way])
    assert sum(len(runs(row, start) & corpus) for row in rows) > 5
    for steps in (copying, guard), (guard, copying):
        rows, start = kit.generate(PROMPTS, *steps, **WAYS[way])
        assert all(runs(row, start) and not runs(row, start) & corpus for row in rows)


def test_only_the_tokens_that_end_a_run_are_forbidden(kit):
    corpus = set().union(*map(runs, kit.tokenizer(LOGS[:40]).input_ids))
    ids = kit.tokenizer(LOGS[41]).input_ids
    contexts, scores = [ids[i : i + 5] for i in range(20)], kit.tensor(np.zeros((20, END + 1)))
    found = kit.NoCopy(kit.index, RUN)(kit.tensor(contexts), scores)
    for context, row in zip(contexts, found, strict=True):
        expected = {run[-1] for run in corpus if list(run[:-1]) == context[1 - RUN :]}
        assert set(row.nonzero().flatten().tolist()) == expected
    assert not scores.any()
    assert not kit.NoCopy(kit.index, 7)(kit.tensor(contexts), scores).any()


@pytest.mark.parametrize("pad", [END, 13], ids=["an id that the corpus lacks", "a full stop"])
def test_padding_changes_nothing(kit, pad):
    steps = kit.Interpolate(kit.model, 0.6, pad=pad), kit.NoCopy(kit.index, 3, pad=pad)
    [alone], start = kit.generate([" A"], *steps, pad=pad)
    (padded, _), padded_start = kit.generate([" A", PROMPTS[1]], *steps, pad=pad)
    assert padded[padded_start:] == alone[start:]


def test_the_mixture_is_as_defined_and_lowers_perplexity_on_held_out_text(kit):
    ids = kit.tokenizer(" ".join(LOGS[40:42]), return_tensors="pt").input_ids
    logits, mix = kit.network(ids).logits[0, :-1], kit.Interpolate(kit.model, 0.3, end=END)
    places = range(len(logits))
    alone = logits.softmax(1)[places, ids[0, 1:]].numpy()
    mixed = np.exp([mix(ids[:, : i + 1], logits[i : i + 1])[0, ids[0, i + 1]] for i in places])
    ngram = np.exp(kit.model.score_ids(ids)[0, 1:])
    assert mixed == pytest.approx(0.7 * alone + 0.3 * ngram, rel=1e-3)
    assert np.exp(-np.log(mixed).mean()) < 0.5 * np.exp(-np.log(alone).mean())


def test_no_weight_changes_no_beam(kit):
    way, step = {"num_beams": 3, "repetition_penalty": 1.8}, kit.Interpolate(kit.model, 0)
    assert kit.generate(PROMPTS, step, **way) == kit.generate(PROMPTS, **way)
    assert step(kit.tensor([[1]]), kit.tensor(np.full((1, 50_257), -13.0))).unique() == -13


def test_several_ids_share_the_end(kit):
    ids, scores = kit.tensor([kit.tokenizer(LOGS[0]).input_ids]), kit.tensor(np.zeros((1, 50_257)))
    # Some processors' float32 sums of 50,000 terms are off in the fifth digit.
    one, two = (
        kit.Interpolate(kit.model, 1, end=end)(ids, scores).double().softmax(1)[0]
        for end in (END, [7, END])
    )
    assert two[[7, END]].tolist() == pytest.approx([float(one[END] + one[7]) / 2] * 2)


def test_forbidding_every_token_is_an_error(kit):
    allowed = kit.tokenizer(" The keeper").input_ids
    with pytest.raises(mmmonkey.SamplingError, match="Every token that is allowed"):
        kit.generate(PROMPTS, kit.NoCopy(kit.index, 1), prefix_allowed_tokens_fn=lambda *_: allowed)


def test_tensors_are_taken_as_arrays_are(kit):
    ids = np.array(kit.tokenizer(LOGS[0]).input_ids[:12]).reshape(4, 3)
    for ask in kit.index.count_many, kit.model.logprobs, lambda c: kit.index.next_many(c).ids:
        assert np.array_equal(ask(kit.tensor(ids)), ask(ids))
        assert np.array_equal(ask(list(kit.tensor(ids))), ask(ids))
    drafted = mmmonkey.draft(kit.index, kit.tensor(ids[0]))
    assert drafted.tolist() == mmmonkey.draft(kit.index, ids)[0].tolist()
    with pytest.raises(mmmonkey.WrongTypeError, match="on the CPU"):
        kit.index.next_many(kit.tensor(ids).to("meta"))


def test_what_does_not_fit_is_named(kit):
    ids, scores = kit.tensor([[1, 2]]), kit.tensor(np.zeros((1, 999)))
    for step in kit.Interpolate(kit.model), kit.NoCopy(kit.index):
        with pytest.raises(mmmonkey.UsageError, match="another tokenizer"):
            step(ids, scores)
        with pytest.raises(mmmonkey.UsageError, match=r"has 99,000 tokens, .* has 50,257"):
            step(ids, kit.tensor(np.zeros((1, 99_000))))
        with pytest.raises(mmmonkey.UsageError, match="rows, length"):
            step(ids[0], scores)
    with pytest.raises(mmmonkey.WrongTypeError, match="such as KneserNey"):
        kit.Interpolate(kit.index)
    with pytest.raises(mmmonkey.UsageError, match="from 0 to 1"):
        kit.Interpolate(kit.model, 1.5)


def test_the_core_never_imports_torch():
    code = "import sys; from mmmonkey import *; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
