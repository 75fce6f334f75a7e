"""Index files taken apart and put together with struct and NumPy alone, from formats/README.md."""

import struct
from functools import reduce
from hashlib import sha256
from pathlib import Path

import numpy as np

ENTRY = "<24sI2sHQQ16s"
OPTIONAL = "originals", "originals_frames", "outline", "outline_frames"


def read(data):
    """The sections by part and name, less the pages' sums; and the settings."""
    magic, version, count, length, start = struct.unpack_from("<8sIIQQ", data)
    assert (magic, length) == (bytes.fromhex("894D4D4B0D0A1A0A"), len(data))
    assert version in (1, 2)
    sections = {}
    for entry in range(count):
        name, part, kind, _, offset, size, _ = struct.unpack_from(ENTRY, data, start + 64 * entry)
        array = np.frombuffer(data[offset : offset + size], "<" + kind.decode())
        sections[part, name.rstrip(b"\0").decode()] = array.copy()
    lines = data[start + 64 * count :].decode().splitlines()
    sections.pop((0, "page_sums"), None)
    return sections, dict(line.split("=") for line in lines)


def without_lineage(path):
    """A file's sections and settings, but for the setting that says what it was made from."""
    sections, settings = read(Path(path).read_bytes())
    settings.pop("made_from", None)
    return {key: array.tobytes() for key, array in sections.items()}, settings


def mixed(state, word):
    state = (state + word * 0xC2B2AE3D27D4EB4F) % 2**64
    return (state << 31 | state >> 33) * 0x9E3779B185EBCA87 % 2**64


def page_sums(body, checksums):
    """For the bytes that follow the header."""
    seed, sums = int.from_bytes(sha256(checksums).digest()[:8], "little"), []
    for number, start in enumerate(range(-64, len(body), 4096)):
        words = np.frombuffer(body[max(start, 0) : start + 4096], "<u8").tolist()
        lanes = [reduce(mixed, words[lane::4], seed) for lane in range(4)]
        sums.append(reduce(mixed, lanes, number))
    return np.array(sums, "<u8")


def write(sections, settings, version=2, optional=(), alignment=64):
    """A file whose checksums are right, whatever it holds."""
    body = directory = checksums = b""
    if version > 1:
        sections = sections | {(0, "page_sums"): sections.get((0, "page_sums"))}
    for (part, name), given in sections.items():
        body += bytes(-(64 + len(body)) % alignment)
        array = page_sums(body, checksums) if given is None else given
        kind, data = array.dtype.str[1:].encode(), array.tobytes()
        place = (
            name not in (*optional, *OPTIONAL),
            64 + len(body),
            len(data),
            sha256(data).digest()[:16],
        )
        directory += struct.pack(ENTRY, name.encode(), part, kind, *place)
        body, checksums = body + data, checksums + place[-1]
    directory += "".join(f"{name}={value}\n" for name, value in settings.items()).encode()
    sizes = len(sections), 64 + len(body) + len(directory), 64 + len(body)
    fields = struct.pack("<8sIIQQ", b"\x89MMK\r\n\x1a\n", version, *sizes)
    return fields + sha256(fields + directory).digest() + body + directory
