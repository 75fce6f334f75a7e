"""Compressing and decompressing Zstandard frames."""

import threading
from typing import Any

import numpy as np

from .arrays import Array

FAST = 1  # a compression level
USUAL_SIZE = 1 << 15
OWN_BLOCK = 256  # bytes; a part this long is worth a block with its own entropy tables


class _Contexts(threading.local):
    """Per-thread contexts. They cannot be shared, and cost more to create than a small frame."""

    compressor: Any = None
    decompressor: Any = None


_contexts = _Contexts()


def compress(data: bytes) -> Array:
    import zstandard

    return np.frombuffer(zstandard.ZstdCompressor(write_checksum=True).compress(data), np.uint8)


def compress_parts(parts: list[bytes]) -> Array:
    """Compress dissimilar parts quickly into one frame, starting a new block for each long one."""
    import zstandard

    if _contexts.compressor is None:
        # With few distinct bytes, short matches cost time, and more bits than they save.
        parameters = zstandard.ZstdCompressionParameters.from_level(
            FAST, source_size=USUAL_SIZE, min_match=7, write_checksum=1
        )
        _contexts.compressor = zstandard.ZstdCompressor(compression_params=parameters)
    stream = _contexts.compressor.compressobj(sum(map(len, parts)))
    pieces = [stream.compress(parts[0])]
    for part in parts[1:]:
        if len(part) >= OWN_BLOCK:
            pieces.append(stream.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK))
        pieces.append(stream.compress(part))
    return np.frombuffer(b"".join([*pieces, stream.flush()]), np.uint8)


def decompress(frame: Array) -> bytes:
    import zstandard

    if _contexts.decompressor is None:
        _contexts.decompressor = zstandard.ZstdDecompressor()
    # Unlike one-shot `decompress`, this does not allocate the size that the header claims.
    decompressor = _contexts.decompressor.decompressobj()
    try:
        data: bytes = decompressor.decompress(frame.data)
    except zstandard.ZstdError as error:
        raise ValueError("a compressed frame is broken") from error
    if not decompressor.eof:
        raise ValueError("a compressed frame is cut short")
    return data
