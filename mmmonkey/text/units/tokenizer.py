"""A wrapper that makes a Hugging Face tokenizer behave the same in `tokenizers` 0.2x and 1.x."""

import json
import os
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError
from ...support.argument_checks import import_extra
from ...support.arrays import Array
from ...support.failures import first_line

HIDDEN = "\U0010ffff\U0010fffe"  # two noncharacters, prefixed to special tokens to hide them


def fetch_tokenizer(name: str) -> str:
    """Return a tokenizer's JSON, given its file, its folder or its name on the Hugging Face Hub.

    The JSON is not serialized by `tokenizers`, since 0.2x cannot read what 1.x writes.
    """
    tokenizers = import_extra("tokenizers", "tokenizers")
    path = Path(name) / "tokenizer.json" if os.path.isdir(name) else Path(name)
    try:
        if not (path.exists() or path.suffix.lower() == ".json"):
            hub = import_extra("huggingface_hub", "tokenizers")
            path = Path(hub.hf_hub_download(name, "tokenizer.json"))
        description = _without_chance_or_limits(path.read_text("utf-8-sig"))
        _compiled(tokenizers, description)
    except Exception as error:  # the packages raise nothing narrower
        raise InputError(f"Cannot load the tokenizer {name} ({first_line(error)}).") from error
    return description


def _without_chance_or_limits(description: str) -> str:
    whole = json.loads(description) | {"truncation": None, "padding": None}
    if whole["model"].get("dropout"):
        whole["model"]["dropout"] = None
    return json.dumps(whole, ensure_ascii=False, separators=(",", ":"))


def _with_specials_hidden(description: str) -> str:
    """Rename a Unigram model's special tokens, or it would match `</s>` in ordinary text."""
    if '"unk_id"' not in description:
        return description
    whole = json.loads(description)
    specials = [token for token in whole.get("added_tokens") or () if token["special"]]
    names = {token["content"] for token in specials}
    for token in specials:
        token["content"] = HIDDEN + token["content"]
    for entry in whole["model"]["vocab"]:
        entry[0] = HIDDEN + entry[0] if entry[0] in names else entry[0]
    return json.dumps(whole)


def _is_version_1(tokenizers: Any) -> bool:
    """Test for 1.x, which compiles a tokenizer, takes options per call, and returns arrays."""
    return not tokenizers.__version__.startswith("0.")


def _compiled(tokenizers: Any, description: str) -> Any:
    tokenizer = tokenizers.Tokenizer.from_str(description)
    return tokenizer.compile() if _is_version_1(tokenizers) else tokenizer


class Tokenizer:
    """A tokenizer that adds no special tokens, and treats `<|endoftext|>` as ordinary text."""

    def __init__(self, description: str) -> None:
        tokenizers = import_extra("tokenizers", "tokenizers")
        try:
            self._tokenizer = own = _compiled(tokenizers, _with_specials_hidden(description))
        except Exception as error:
            raise InputError(
                f"Cannot load the index's tokenizer ({first_line(error)}); upgrade `tokenizers`."
            ) from error
        self._gives_arrays = _is_version_1(tokenizers)
        if _is_version_1(tokenizers):
            self._encode = partial(own.encode_batch, encode_special_tokens=True)
        else:
            own.encode_special_tokens = True
            self._encode = own.encode_batch_fast

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        return [encoding.ids for encoding in self._encodings(texts)]

    def encode_flat(self, texts: Sequence[str]) -> tuple[Array, Array]:
        """Return the texts' ids, concatenated, and the number of ids in each text."""
        encodings = self._encodings(texts)
        sizes = np.fromiter(map(len, encodings), np.int64, len(encodings))
        if self._gives_arrays and encodings:
            return np.concatenate([np.from_dlpack(each.ids_dlpack) for each in encodings]), sizes
        return np.fromiter(chain.from_iterable(each.ids for each in encodings), np.int64), sizes

    def decode(self, ids: list[int]) -> str:
        return str(self._tokenizer.decode(ids, skip_special_tokens=False)).replace(HIDDEN, "")

    def id_of(self, token: str) -> int | None:
        found = (self._tokenizer.token_to_id(each) for each in (token, HIDDEN + token))
        return next((int(each) for each in found if each is not None), None)

    def _encodings(self, texts: Sequence[str]) -> list[Any]:
        try:
            return list(self._encode(texts, add_special_tokens=False))
        except Exception as error:
            raise InputError(f"The tokenizer refuses the text ({first_line(error)}).") from error
