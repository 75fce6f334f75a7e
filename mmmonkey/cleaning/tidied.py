"""Tidying a block's documents where they lie."""

import numpy as np

from ..text._characters import is_utf8
from ..text.batch import Given
from ..text.documents import tidy_record
from ..text.rules import Rules
from ..text.tidying import tidy_all
from ..text.units import bounds_of


def tidied(documents: Given, rules: Rules) -> Given:
    return end_to_end(tidied_each(documents, rules))


def tidied_each(documents: Given, rules: Rules) -> list[bytes]:
    """Bytes that are not UTF-8 stay as they are."""

    def by_rules(text: str, _: int) -> bytes:
        return tidy_record(text, rules, "replace", "", 0)

    text, (starts, ends) = documents.data.tobytes(), documents[1:3]
    if is_utf8(text):
        bounds = np.column_stack([starts, ends]).ravel()
        texts = tidy_all(text, bounds, rules, by_rules, are_documents=True)[::2]
    else:
        own = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        texts = [by_rules(each.decode(), 0) if is_utf8(each) else each for each in own]
    return texts


def end_to_end(texts: list[bytes]) -> Given:
    bounds = bounds_of(texts)
    return Given(np.frombuffer(b"".join(texts), np.uint8), bounds[:-1], bounds[1:])
