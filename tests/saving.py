"""Saving input files, and reading back the documents that they give."""

from itertools import pairwise
from pathlib import Path

import mmmonkey


def documents(*inputs, **options):
    mmmonkey.build(inputs, "out.mmk", **options)
    with mmmonkey.open("out.mmk") as index:
        return [index.document(number) for number in range(index.info.documents)]


def tidied(index):
    """Its documents, with the text that their tokens spell."""
    [member] = index.reader.members
    bounds = pairwise(member.scan.document_starts[:].tolist())
    spelled = [member.codec.excerpt(member.scan.tokens[start : stop - 1]) for start, stop in bounds]
    return [index.document(number)._replace(text=text) for number, text in enumerate(spelled)]


def texts(*inputs, **options):
    return [document.text for document in documents(*inputs, **options)]


def saved(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name
