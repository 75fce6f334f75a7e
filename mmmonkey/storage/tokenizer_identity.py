"""Deciding whether two stored tokenizers are equivalent, even if different programs wrote them."""

import json
from functools import lru_cache
from math import isclose
from typing import Any

# The defaults of settings that a writer may omit. All others default to false or empty.
UNSTATED = {"use_regex": True, "split": True, "add_prefix_space": True, "prepend_scheme": "always"}
IDLE = "version", "type", "str_rep", "trim_offsets", "decoder", "post_processor"  # affect no id


@lru_cache(1)  # each file of a collection is compared in turn
def are_one_tokenizer(first: str, second: str) -> bool:
    return first == second or _agree(_parsed(first), _parsed(second))


def _parsed(description: str) -> Any:
    whole = json.loads(description)
    model = whole["model"]
    if isinstance(model["vocab"], dict):
        model["vocab"] = sorted(map(list, model["vocab"].items()))
    if "merges" in model:
        model["merges"] = [m if isinstance(m, str) else " ".join(m) for m in model["merges"]]
    return whole


def _agree(first: Any, second: Any) -> bool:
    """Compare JSON values, allowing for omitted defaults and for a score's last digit."""
    if first == second:
        return True
    if isinstance(first, dict) and isinstance(second, dict):
        both, settings = first.keys() & second.keys(), first | second
        unstated = (key for key in settings.keys() - both if key not in IDLE)
        return all(_agree(first[key], second[key]) for key in both) and all(
            (settings[key] or None) == UNSTATED.get(key) for key in unstated
        )
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(_agree, first, second))
    return isinstance(first, float) and isinstance(second, float) and isclose(first, second)
