"""Applying the text rules to a block's documents."""

from ..text._characters import is_utf8
from ..text.batch import Given
from ..text.document_cutter import tidy_record
from ..text.rules import Rules
from ..text.tidy_table import tidy_all


def tidied(documents: Given, rules: Rules) -> Given:
    """Tidy each document by the rules. One that is not valid UTF-8 is left as it is."""

    def by_rules(text: str, _: int) -> bytes:
        return tidy_record(text, rules, "replace", "", 0)

    if is_utf8(documents.data.tobytes()):
        return tidy_all(documents, rules, by_rules, are_documents=True)
    texts = documents.texts()
    return Given.of([by_rules(text.decode(), 0) if is_utf8(text) else text for text in texts])
