"""Adding token ids to rows, so that a client can query exactly those tokens.

With a tokenizer, a text matches all of its tokenisations, and part of a character has no text.
"""

import numpy as np

from ..index import Index
from ..index.readers.token_ids import codec_with_ids
from ..text.units import TextOrIds
from ..verbs.answer import Answer, Fields


def with_ids(index: Index, answer: Answer, context: TextOrIds = ()) -> Answer:
    """Spell each row's `token`, and add `ids`: the context's ids followed by the token's."""
    codec = codec_with_ids(index.reader)
    symbols = np.arange(1, codec.symbols + 1)
    spellings = dict(zip(codec.sort_keys(symbols).tolist(), codec.spell(symbols), strict=True))
    numbers = {spelling: number for number, spelling in spellings.items()}
    forms = index.reader.ids_of_context(context) if len(context) else []

    def row(old: Fields) -> Fields:
        if (token := old["token"]) is None:
            return {**old, "ids": None}
        number = numbers[token] if isinstance(token, str) else token
        ids = max(([*form, number] for form in forms or [[]]), key=index.count)
        return {**old, "token": spellings[number], "ids": ids}

    return answer._replace(columns=[*answer.columns, "ids"], rows=map(row, answer.rows))
