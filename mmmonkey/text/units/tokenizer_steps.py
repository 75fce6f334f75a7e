"""The steps that a tokenizer applies to a text before its model, read from its JSON description."""

from typing import Any

STAGES = "normalizer", "piece_normalizer", "pre_tokenizer"  # only 1.x writes the second


def steps_of(whole: dict[str, Any]) -> list[dict[str, Any]]:
    return [step for stage in STAGES for step in _flattened(whole.get(stage))]


def _flattened(stage: dict[str, Any] | None) -> list[dict[str, Any]]:
    if stage is None:
        return []
    inner = stage.get("normalizers", stage.get("pretokenizers"))
    return [stage] if inner is None else [step for each in inner for step in _flattened(each)]


def only_cuts(step: dict[str, Any]) -> bool:
    """Return whether a step only splits a text, adding at most a leading space."""
    if step["type"] in ("Split", "Punctuation"):
        return bool(step.get("behavior", "Isolated") == "Isolated")
    return step["type"] in ("ByteLevel", "Digits", "PrefixSpace")
