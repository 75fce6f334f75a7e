"""Reading many small text files into one batch, since a batch costs more than such a file."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby

from ..text import batch
from ..text._characters import is_utf8
from ..text.batch import RECORD_COST, Batch, Given, in_groups
from ..text.batch_drafts import Draft
from ..text.document_cutter import TextFile, cut_files, tidy_record, without_line_end
from ..text.rules import Rules
from ..text.tidy_table import tidy_all
from .input_finder import Input
from .ivtff import SIGNATURE
from .record_shapes import WITH_MARK, text_header
from .source_file import Advance, plain_start

FILES_PER_BATCH = 4  # at least
IVTFF = SIGNATURE.encode()


def small_ones_together(
    inputs: Iterable[Input],
    alone: Callable[[Input], Iterable[Draft]],
    rules: Rules,
    encoding: str,
    advance: Advance,
) -> Iterator[Draft]:
    """Yield the drafts of all the inputs, in order. `alone` reads any large or unusual file."""
    is_raw = rules.traits.is_raw
    most = batch.BATCH_SIZE // FILES_PER_BATCH
    if not is_raw and codecs.lookup(encoding).name != "utf-8":
        most = 0

    def content(item: Input) -> bytes:
        """Return the file's bytes, or empty bytes if it must be read alone."""
        if item.format != "text" or not 0 < (item.source.seen_size or 0) < most:
            return b""
        data = plain_start(item.source, most) or b""
        return data if is_raw or _is_plain_text(data) else b""

    read = ((item, content(item)) for item in inputs)
    for are_small, same in groupby(read, lambda file: bool(file[1])):
        if not are_small:
            for item, _ in same:
                yield from alone(item)
            continue
        for files in in_groups(same, lambda file: len(file[1]) + RECORD_COST, batch.BATCH_SIZE):
            texts = [text for _, text in files]
            advance(sum(map(len, texts)))
            yield partial(_batch_of, texts, [item.source.name for item, _ in files], rules)


def _is_plain_text(data: bytes) -> bool:
    """Return whether a file is UTF-8, is not IVTFF, and can safely share a batch.

    A final carriage return would join the line feed that follows the file in its batch.
    """
    return is_utf8(data) and IVTFF not in data and not data.endswith((b"\r\r", b"\r\r\n"))


def _batch_of(texts: list[bytes], names: list[str], rules: Rules) -> list[Batch]:
    def by_rules(text: str, file: int) -> bytes:
        return tidy_record(text, rules, "strict", names[file], 1)

    given, header = texts, text_header(rules, "utf-8")
    files = [TextFile(name, header) for name in names]
    if not rules.traits.is_raw:
        given = [text.removeprefix(codecs.BOM_UTF8) for text in texts]
        for number in (n for n, text in enumerate(texts) if text is not given[n]):
            files[number] = TextFile(names[number], header, WITH_MARK)
        texts = tidy_all(Given.of(texts), rules, by_rules, are_documents=True).texts()
        if rules.verbatim:
            texts = list(map(without_line_end, texts))
    return [cut_files(texts, given, files, rules)]
