"""The corpora, made once from Debian's packages.

mmmonkey was tuned on `kernel` and `dictionary`. `go` and `manuals` are for the published ratios, so
tune nothing on them; if that happens, replace them.
"""

import gzip
import os
import random
import re
import subprocess
import tarfile
import tempfile
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

DATA = Path(os.environ.get("MMMONKEY_BENCHMARK_DATA", Path(__file__).parent / "data"))
SEPARATOR = 0xFFFF
GPT2 = "openai-community/gpt2"
FRESH_SIZE = 41_000_000  # bytes of `go` and of `manuals`
HELD_OUT = 1_000_000  # bytes at the end of each text that are not among its ids
MOST_DOCUMENTS = 27_136  # of ids: about 220 MB of the kernel
LANGUAGES = "de", "es", "fr", "ja", "pl", "ru", "uk", "zh"


def cached(name: str) -> Callable[[Callable[[BinaryIO], None]], Callable[[], Path]]:
    def decorate(write: Callable[[BinaryIO], None]) -> Callable[[], Path]:
        @wraps(write)
        def path() -> Path:
            if not (DATA / name).exists():
                DATA.mkdir(parents=True, exist_ok=True)
                with open(DATA / f"{name}.unfinished", "wb") as file:
                    write(file)
                os.replace(DATA / f"{name}.unfinished", DATA / name)
            return DATA / name

        return path

    return decorate


@contextmanager
def debian_package(name: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        subprocess.run(["apt-get", "download", "-qq", name], cwd=folder, check=True)
        subprocess.run(["dpkg-deb", "-x", next(Path(folder).glob("*.deb")), folder], check=True)
        yield Path(folder)


@cached("dictionary.txt")
def dictionary(file: BinaryIO) -> None:
    with debian_package("dict-gcide") as root:
        packed = (root / "usr/share/dictd/gcide.dict.dz").read_bytes()
    file.write(gzip.decompress(packed).decode("cp1252").encode())


@cached("kernel.txt")
def kernel(file: BinaryIO) -> None:
    with (
        debian_package("linux-source-6.1") as root,
        tarfile.open(root / "usr/src/linux-source-6.1.tar.xz", "r|xz") as archive,
    ):
        for member in archive:
            if member.isfile() and member.name.endswith((".c", ".h", ".rst", ".txt")):
                file.write(archive.extractfile(member).read())


@cached("go.txt")
def go(file: BinaryIO) -> None:
    with debian_package("golang-1.19-src") as root:
        write_sample([path.read_bytes() for path in files_in(root, "*.go")], file)


@cached("manuals.txt")
def manuals(file: BinaryIO) -> None:
    pages = []
    for language in LANGUAGES:
        with debian_package(f"manpages-{language}") as root:
            paths = files_in(root / "usr/share/man", "*.gz")
            pages += (gzip.decompress(path.read_bytes()) for path in paths)
    write_sample(pages, file)


def files_in(folder: Path, pattern: str) -> list[Path]:
    return sorted(p for p in folder.rglob(pattern) if p.is_file() and not p.is_symlink())


def write_sample(contents: list[bytes], file: BinaryIO) -> None:
    """Files in a random order, as NFC without control characters, which all peers read alike."""
    random.Random(0).shuffle(contents)
    for content in contents:
        if file.tell() < FRESH_SIZE:
            plain = re.sub(r"[\0-\b\v-\x1f\x7f-\x9f\ufeff]", "", content.decode(errors="ignore"))
            file.write(unicodedata.normalize("NFC", plain).encode())


TEXTS = {"go": go, "manuals": manuals, "kernel": kernel, "dictionary": dictionary}


def pieces(corpus: str, size: int, end: int) -> Iterator[str]:
    """Runs of whole lines, of about `size` bytes each, up to about the byte `end`."""
    with open(TEXTS[corpus](), "rb") as file:
        while file.tell() < end and (piece := file.read(size) + file.readline()):
            yield piece.decode(errors="replace")


def ids(corpus: str) -> Path:
    """The text as GPT-2 ids, with a separator after each document of 8 KB."""

    @cached(f"{corpus}.u16")
    def tokenized(file: BinaryIO) -> None:
        end = TEXTS[corpus]().stat().st_size - HELD_OUT
        documents, tokenizer = islice(pieces(corpus, 8192, end), MOST_DOCUMENTS), gpt2()
        while batch := list(islice(documents, 512)):
            for encoding in tokenizer.encode_batch_fast(batch, add_special_tokens=False):
                file.write(np.array([*encoding.ids, SEPARATOR], "<u2").tobytes())

    return tokenized().absolute()


def unseen_ids(corpus: str) -> list[int]:
    """Ten excerpts of 4 KB, from the end of the text that `ids` leaves out."""
    with open(TEXTS[corpus](), "rb") as file:
        file.seek(-HELD_OUT, os.SEEK_END)
        excerpts = [file.read(HELD_OUT // 10)[-4000:] for _ in range(10)]
    return gpt2().encode(b"".join(excerpts).decode(errors="ignore")).ids


def gpt2() -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_pretrained(GPT2)
