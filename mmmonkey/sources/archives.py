"""Tar and zip archives, read in place."""

import os
import posixpath
import stat
import tarfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from typing import Any, Self

from ..errors import InputError
from ..support.failures import file_errors
from ..support.threads import slices
from .decompression import BlockFile, damage_errors
from .folder_walk import Exclusions
from .left_out import LeftOut
from .source_file import ArchiveMember, Source, byte_blocks, is_packed

ENCRYPTED, IN_UTF8 = 1, 1 << 11  # flags of a zip's member
ZIP_MEMBER, ZIP_END, ZIP64_END = b"PK\3\4", b"PK\5\6", b"PK\6\6"  # the signatures of records
# In bytes: the Zip64 records before the end record, and the end record with its comment.
ZIP64_SIZE, LONGEST_ENDING = 76, 1 << 17

# Each member, with the reason why it cannot be read, or None if it can.
Listing = Iterator[tuple[ArchiveMember, str | None]]


def files_in_archive(
    source: Source, form: str, exclude: Sequence[str]
) -> Iterator[Source | LeftOut]:
    """Yield a zip's files in sorted order, or a tar's as stored, which is the only fast way."""
    exclusions = Exclusions(exclude, source)
    whole = source._replace(location=source.path.absolute())  # workers have other working folders
    archive = _Tar(whole) if form == "tar" else _Zip(whole)
    with file_errors("read", source), damage_errors(source), closing(archive):
        for member, fault in archive.members():
            if not exclusions.cover(member.name):
                file = Source(source.path, f"{source.name}/{member.name}", member=member)
                yield LeftOut(str(file), fault) if fault else file


def _inner_path(name: str) -> str:
    """Normalize a member's path as extraction would, so that it never leaves the archive."""
    return posixpath.normpath("/" + name.lstrip("/"))[1:]


def _name_of(info: zipfile.ZipInfo) -> str:
    """Decode a member's name. Unix's `zip` writes unflagged UTF-8; PowerShell wrote backslashes."""
    name = info.filename
    if not info.flag_bits & IN_UTF8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


class _Archive:
    """An archive that stays open between members. A pickled copy opens the file for itself."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._file: Any = None

    def __reduce__(self) -> tuple[type[Self], tuple[Source]]:
        return type(self), (self._source,)

    def close(self) -> None:
        if self._file is not None:
            self._file.close()
            self._file = None


class _Zip(_Archive):
    sequential = False

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        if is_packed(source):  # a zip lists its members at its end, so it must be seekable
            raise InputError(f"{source} is a zip that is packed again; unpack it to a .zip first.")

    def members(self) -> Listing:
        members = []
        self._check_list(infos := self._opened().infolist())
        for place, info in enumerate(infos):
            name = _name_of(info)
            if info.file_size or not name.endswith("/"):
                is_link = stat.S_ISLNK(info.external_attr >> 16)
                member = ArchiveMember(self, _inner_path(name), place, info.file_size)
                members.append((member, "is a link" if is_link else None))
        return iter(sorted(members, key=lambda pair: os.fsencode(pair[0].name).split(b"/")))

    def blocks(self, member: ArchiveMember, size: int) -> Iterator[bytes]:
        with damage_errors(self._source):
            info = self._opened().infolist()[member.place]
            try:
                file = self._opened().open(info)
            except RuntimeError:
                why = "has a password" if info.flag_bits & ENCRYPTED else "is packed in a rare way"
                raise InputError(f"{self._source} {why}; unpack it, and give the folder.") from None
            with file:
                yield from iter(lambda: file.read(size), b"")

    def _check_list(self, infos: list[zipfile.ZipInfo]) -> None:
        """Check the list, as `zipfile` accepts a truncated one and skips data before the zip."""
        with self._source.path.open("rb") as file:
            opening = file.read(4)
            file.seek(max(file.seek(0, os.SEEK_END) - LONGEST_ENDING, 0))
            ending = file.read()
        last = ending.rfind(ZIP_END)
        is_wide = ending[: max(last, 0)][-ZIP64_SIZE:].startswith(ZIP64_END)
        at, size = (last - ZIP64_SIZE + 32, 8) if is_wide else (last + 10, 2)
        if (stated := int.from_bytes(ending[at : at + size], "little")) != len(infos) % 256**size:
            raise ValueError(f"it lists {len(infos):,} of its {stated:,} files")
        if opening == ZIP_MEMBER and min((info.header_offset for info in infos), default=1):
            raise ValueError("it has files that it does not list, as when two zips are joined")

    def _opened(self) -> Any:
        if self._file is None:
            self._file = zipfile.ZipFile(self._source.path)
        return self._file


class _Header(tarfile.TarInfo):
    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        """Raise on a damaged header, which `tarfile` would skip or take for the end."""
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ in ("EOFHeaderError", "EmptyHeaderError"):
                raise
            raise tarfile.ReadError(str(error)) from None


class _Tar(_Archive):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.sequential = is_packed(source)

    def members(self) -> Listing:
        # Concatenated archives each end with zeros, so read on past them.
        options: dict[str, Any] = {"tarinfo": _Header, "ignore_zeros": True, "encoding": "utf-8"}
        with tarfile.TarFile(fileobj=self._at(0), **options) as tar:
            end = 0
            while info := tar.next():
                tar.members.clear()  # type: ignore[attr-defined]  # it keeps every header
                end = tar.offset
                if not info.isdir():
                    member = ArchiveMember(
                        self, _inner_path(info.name), info.offset_data, info.size
                    )
                    if info.issym() or info.islnk():
                        yield member, "is a link"
                    else:
                        is_plain = info.isfile() and not info.issparse()
                        yield member, None if is_plain else "is a special file"
            if tar.offset == end:
                raise EOFError("its end is missing")

    def blocks(self, member: ArchiveMember, size: int) -> Iterator[bytes]:
        with damage_errors(self._source):
            for piece in slices(member.size, size):
                block = self._at(member.place + piece.start).read(piece.stop - piece.start)
                if len(block) < piece.stop - piece.start:
                    raise EOFError("its end is missing")
                yield block

    def _at(self, position: int) -> Any:
        if self._file is None or (self.sequential and position < self._file.tell()):
            self._file = (
                BlockFile(byte_blocks(self._source, text=True))
                if self.sequential
                else self._source.path.open("rb")
            )
        self._file.seek(position)
        return self._file
