"""Serializing and parsing a container file's header and directory."""

import struct
from hashlib import sha256
from typing import NamedTuple

from ..errors import DamagedIndexError, ForeignFileError, NewerIndexError, TruncatedIndexError

MAGIC = b"\x89MMK\r\n\x1a\n"
VERSION = 2
READABLE_VERSIONS = range(1, VERSION + 1)

FIELDS = struct.Struct("<8sIIQQ")  # magic, version, sections, file length, directory offset
HEADER_SIZE = FIELDS.size + sha256().digest_size
ENTRY = struct.Struct("<24sI2sHQQ16s")
ALIGNMENT = 64
DIRECTORY_LIMIT = 64 << 20
TYPES = (b"i1", b"u1", b"u2", b"u4", b"u8")
CHECKSUM_SIZE = 16
REQUIRED = 1


class Section(NamedTuple):
    name: str
    part: int  # from 1; 0 for a section of the whole file
    type: str
    flags: int
    offset: int
    length: int
    checksum: bytes

    @property
    def extent(self) -> slice:
        return slice(self.offset, self.offset + self.length)


class Directory(NamedTuple):
    version: int
    content_id: str
    offset: int
    sections: list[Section]
    settings: dict[str, str]


def pack(sections: list[Section], settings: dict[str, str], offset: int) -> tuple[bytes, bytes]:
    """Return the bytes of the header, and of the directory that is to be written at `offset`."""
    entries = (ENTRY.pack(s.name.encode(), s.part, s.type.encode(), *s[3:]) for s in sections)
    lines = (f"{key}={value}\n".encode() for key, value in settings.items())
    directory = b"".join([*entries, *lines])
    fields = FIELDS.pack(MAGIC, VERSION, len(sections), offset + len(directory), offset)
    return fields + sha256(fields + directory).digest(), directory


def unpack(data: memoryview, path: str) -> Directory:
    """Read and check the header and the directory of a whole file."""
    if not data or not MAGIC.startswith(bytes(data[: len(MAGIC)])):
        raise ForeignFileError(
            f"{path} is {'not' if data else 'empty, not'} an mmmonkey index;"
            " make one with `mmmonkey build`."
        )
    if len(data) < HEADER_SIZE:
        raise TruncatedIndexError(path, "it ends inside its header")
    _, version, count, length, offset = FIELDS.unpack_from(data)
    if version > READABLE_VERSIONS[-1]:
        raise NewerIndexError(
            f"{path} has format version {version}, newer than the {VERSION} that this mmmonkey"
            " reads; upgrade mmmonkey."
        )

    content_id = bytes(data[FIELDS.size : HEADER_SIZE])
    sound = HEADER_SIZE <= offset <= length - count * ENTRY.size
    if not sound or length - offset > DIRECTORY_LIMIT or version not in READABLE_VERSIONS:
        raise DamagedIndexError(path, "its header makes no sense")
    directory = bytes(data[offset:length])

    def matches(length: int) -> bool:
        fields = FIELDS.pack(MAGIC, version, count, length, offset)
        return sha256(fields + directory).digest() == content_id

    # If the checksum fits the actual length, the file is whole and its length field is corrupt.
    if len(data) < length and not matches(len(data)):
        raise TruncatedIndexError(path, f"it has {len(data):,} of its {length:,} bytes")
    if not matches(length):
        raise DamagedIndexError(path, "its header does not match its checksum")
    if len(data) > length:
        raise DamagedIndexError(path, f"it has {len(data):,} bytes instead of {length:,}")

    try:
        sections = _sections(directory[: count * ENTRY.size], offset)
        lines = directory[count * ENTRY.size :].decode().split("\n")[:-1]
        settings = dict(line.split("=", 1) for line in lines)
    except ValueError as error:
        raise DamagedIndexError(path, "its directory makes no sense") from error
    return Directory(version, content_id.hex(), offset, sections, settings)


def _sections(entries: bytes, limit: int) -> list[Section]:
    sections, end = [], HEADER_SIZE
    for name, part, kind, flags, offset, length, checksum in ENTRY.iter_unpack(entries):
        aligned = kind in TYPES and offset % ALIGNMENT == 0 and length % int(kind[1:]) == 0
        if not (aligned and end <= offset <= limit - length):
            raise ValueError(name)
        name = name.rstrip(b"\0").decode()
        sections.append(Section(name, part, kind.decode(), flags, offset, length, checksum))
        end = offset + length
    return sections
