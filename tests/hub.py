"""Tokenizers, through whichever release of `tokenizers` is installed."""

import json
from pathlib import Path

import pytest
import tokenizers
from huggingface_hub import hf_hub_download

GPT2, T5 = "openai-community/gpt2", "google-t5/t5-small"
BERT, XLMR = "google-bert/bert-base-uncased", "FacebookAI/xlm-roberta-base"
HAS_OFFSETS = tokenizers.__version__.startswith("0.")


def need_offsets():
    if not HAS_OFFSETS:
        pytest.skip("only tokenizers 0.2x gives offsets, and trains")


def description_of(name):
    try:
        return Path(hf_hub_download(name, "tokenizer.json")).read_text("utf-8")
    except OSError as error:
        pytest.skip(f"{name} cannot be downloaded: {error}")


def from_hub(name):
    return tokenizers.Tokenizer.from_str(description_of(name))


def ready(tokenizer):
    return tokenizer if HAS_OFFSETS else tokenizer.compile()


def whole_ids(tokenizer, text):
    """Of a tokenizer that is `ready`."""
    if not HAS_OFFSETS:
        options = {"encode_special_tokens": True, "padding": None, "truncation": None}
        return tokenizer.encode(text, add_special_tokens=False, **options).ids
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    return tokenizer.encode(text, add_special_tokens=False).ids


def save_words(*words, unknown="?"):
    """A tokenizer of whole words, in the working folder."""
    vocabulary = {word: number for number, word in enumerate(words)}
    model = {"type": "WordLevel", "vocab": vocabulary, "unk_token": unknown}
    whole = {"version": "1.0", "pre_tokenizer": {"type": "Whitespace"}, "model": model}
    Path("tokenizer.json").write_text(json.dumps(whole))
