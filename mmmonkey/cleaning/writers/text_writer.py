"""Writing a text file without the lines or the paragraphs that were removed."""

import codecs

from ...sources.record_shapes import WITH_MARK
from ..block import Block
from .record_writer import RecordWriter, Style


class TextWriter(RecordWriter):
    @classmethod
    def render(cls, block: Block, style: Style) -> bytes:
        starts, ends, _, shapes, _ = block.records
        has_mark = WITH_MARK in shapes and not block.is_continued
        texts = (block.text[start:end] for start, end in zip(starts, ends, strict=True))
        return b"".join([codecs.BOM_UTF8 * has_mark, *texts])
