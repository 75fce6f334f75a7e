"""Expanding the user's paths into the files to read and the files to leave out."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from ..errors import CollectionError, InputError
from ..messages import in_keywords, worded
from ..storage.collection import MANIFEST, is_collection, is_index_name, is_note, open_members
from ..support.argument_checks import PathLike, as_paths
from ..support.failures import file_errors
from . import huggingface, infinigram
from .folder_walk import Exclusions, files_in
from .format_detection import archive_format, format_of, goes_with_ids, look_at
from .formats import COLUMNAR_FORMATS, ID_FORMATS, MARKUP_FORMATS
from .left_out import LeftOut
from .options import TextOptions, globs_excluded, traits_asked
from .source_file import Source, UnfitError, name_sources

AN_INDEX = "is an index"


class Input(NamedTuple):
    source: Source
    format: str  # one of FORMATS, one of ID_FORMATS, or "index"
    loose: bool = False  # found in a folder or an archive, so it is left out if it proves unfit
    companion: Source | None = None  # Megatron's .idx, or infini-gram's metadata
    width: int = 0  # bytes per id, for infini-gram

    def sources(self) -> list[Source]:
        return [self.source, self.companion] if self.companion else [self.source]


class FoundInputs(NamedTuple):
    inputs: list[Input]
    left_out: list[LeftOut]  # reading may add to it

    def files_left_out(self) -> tuple[LeftOut, ...]:
        """Return the files left out, with advice that names keywords instead of flags."""
        return tuple(file._replace(advice=in_keywords(file.advice)) for file in self.left_out)

    @property
    def ignored(self) -> int:
        return sum(file.reason == AN_INDEX for file in self.left_out)

    @property
    def markup(self) -> tuple[tuple[str, int], ...]:
        unread = {file.path for file in self.left_out}
        marked = (item for item in self.inputs if item.format in MARKUP_FORMATS)
        return tuple(Counter(i.format for i in marked if str(i.source) not in unread).items())

    def complain_if_all_left_out(self) -> None:
        """If nothing was read, blame a file that was left out, which says more than "empty"."""
        if telling := next((file for file in self.left_out if file.advice), None):
            raise InputError("There is nothing to read: " + telling.describe()) from None


class _File(NamedTuple):
    source: Source
    content: str
    loose: bool
    identity: object = None  # equal for all the names of one file


class OutputPlace(Protocol):
    """The output that is made from the inputs, and so must not be taken for one of them."""

    def is_file(self, source: Source) -> bool: ...


def find_inputs(
    paths: PathLike | Iterable[PathLike], options: TextOptions, output: OutputPlace | None = None
) -> FoundInputs:
    finder = _Finder(options, output)
    for source in name_sources(list(map(Path, as_paths(paths)))):
        finder.add(source)
    found = FoundInputs(finder.inputs(), finder.left_out)
    if not found.inputs:
        found.complain_if_all_left_out()
        why = found.left_out[0].describe() if found.left_out else "there is no file to read."
        raise InputError("The corpus is empty: " + why)
    return found


class _Finder:
    def __init__(self, options: TextOptions, output: OutputPlace | None) -> None:
        self._options, self._output = options, output
        self._files: list[_File] = []
        self._texts: set[tuple[str, str, bool]] = set()  # kinds of file that have proved to be text
        self.left_out: list[LeftOut] = []

    def add(self, source: Source) -> None:
        if source.piped or not os.path.isdir(source.path):
            self._add_named(source)
            return
        files = list(files_in(source, globs_excluded(self._options)))
        if any(not (is_index_name(file.filename) or is_note(file.filename)) for file in files):
            files = [file for file in files if not self._is_output(file)]
        if is_collection(file.name.removeprefix(f"{source.name}/") for file in files):
            self._add_collection(source, files)
        else:
            self._files += [self._seen(file, loose=True) for file in files]

    def inputs(self) -> list[Input]:
        files = [inner for file in self._once_each(self._files) for inner in self._opened(file)]
        settled = self._parts_of_wholes(files)
        inputs: list[Input] = []
        for file in files:
            try:
                if settled and _key(file.source) in settled:
                    inputs += settled[_key(file.source)]
                else:
                    inputs += self._alone(file)
            except UnfitError as error:
                if not file.loose:
                    raise
                self.left_out.append(error.left_out)
        return self._of_one_kind(inputs)

    def _seen(self, source: Source, *, loose: bool) -> _File:
        identity: object = source.path if source.piped else None
        if not (source.piped or source.member):
            status = _status(source)
            source = Source(source.location, source.name, seen_size=status.st_size)
            # Some network drives have no inode numbers.
            number = status.st_ino or os.path.realpath(source.location)
            identity = status.st_dev, number
        return _File(source, look_at(source, self._options), loose, identity)

    def _is_output(self, source: Source) -> bool:
        return self._output is not None and self._output.is_file(source)

    def _add_named(self, source: Source) -> None:
        """Add a file that the user named. Either file of a Megatron pair brings in the other."""
        self._files.append(self._seen(source, loose=False))
        other = {".bin": ".idx", ".idx": ".bin"}.get(source.last_suffix)
        if other and not source.piped and source.path.with_suffix(other).is_file():
            half = Source(source.path.with_suffix(other), source.name[: -len(other)] + other)
            seen = self._seen(half, loose=False)
            if "megatron" in (seen.content, self._files[-1].content):
                self._files.append(seen._replace(loose=True))

    def _add_collection(self, folder: Source, files: list[Source]) -> None:
        others = [file for file in files if not is_index_name(file.filename)]
        texts = [file for file in others if not is_note(file.filename)]
        if texts and not (folder.path / MANIFEST).exists():
            raise CollectionError(
                f"{folder} holds both indexes and other files, such as {texts[0].filename}; give"
                " the indexes by name to merge them, or read the others with "
                + worded('exclude="*.mmk".', "--exclude '*.mmk'.")
            )
        members = [Path(file.path) for file in open_members([str(folder.path)])]
        exclusions = Exclusions(globs_excluded(self._options), folder)
        self._files += [
            _File(Source(path, ""), "index", False)
            for path in members
            if not exclusions.cover(path.name)
        ]
        for file in files:
            if is_index_name(file.filename) and file.path.parent != folder.path:
                self.left_out.append(LeftOut(str(file), "is an index in a subfolder"))
        self.left_out += [
            LeftOut(str(file), "is not an index") for file in others if file.filename != MANIFEST
        ]

    def _once_each(self, files: list[_File]) -> list[_File]:
        """Keep one name for each file, preferring one that the user gave, and then a non-link."""
        names = defaultdict(list)
        for place, file in enumerate(files):
            names[place if file.content == "index" else file.identity].append(place)
        repeats = set()
        for places in names.values():
            if len(places) > 1:
                kept, *others = sorted(
                    places, key=lambda n: (files[n].loose, files[n].source.path.is_symlink())
                )
                repeats.update(others)
                # Naming both halves of Megatron's pair adds each twice, by no fault of the user's.
                if files[kept].content != "megatron" and files[kept].source.suffix != ".bin":
                    reason = "repeats another input"
                    self.left_out += [LeftOut(str(files[n].source), reason) for n in others]
        return [file for place, file in enumerate(files) if place not in repeats]

    def _opened(self, file: _File) -> Iterable[_File]:
        """Return the members of an archive, or the file itself if it is not one."""
        form = archive_format(file.source, file.content, self._options)
        if form is None or file.source.piped:
            return [file]
        from .archives import files_in_archive

        members: dict[str, _File] = {}
        for member in files_in_archive(file.source, form, globs_excluded(self._options)):
            if isinstance(member, LeftOut):
                self.left_out.append(member)
                continue
            if members.pop(member.name, None):
                self.left_out.append(LeftOut(str(member), "is an older copy"))
            members[member.name] = self._seen(member, loose=True)
        return members.values()

    def _alone(self, file: _File) -> list[Input]:
        source, content, loose, _ = file
        if (kind := (source.suffix, content, loose)) in self._texts:
            return [Input(source, "text", loose)]
        if archive_format(source, content, self._options):
            if source.piped:
                raise InputError(f"An archive cannot be read from {source}; give the file's name.")
            raise UnfitError(source, "is an archive inside an archive", "unpack the outer one")
        if content == "megatron":
            raise InputError(f"{source} is Megatron's index of a .bin file that is not beside it.")
        form = format_of(source, content, self._options, loose=loose)
        if loose and (form == "index" or source.filename == MANIFEST):
            if form != "index" or self._is_output(source):
                return []
            raise UnfitError(source, AN_INDEX, "to merge indexes, give them by name")
        if form == "text" and source.suffix not in ("", ".json"):  # else the full name matters
            self._texts.add(kind)
        return [Input(source, form, loose)]

    def _parts_of_wholes(self, files: list[_File]) -> dict[tuple[Path, str], list[Input]]:
        """Map each file that belongs to a dataset of several files to the inputs to read for it."""
        folders: dict[str, dict[str, _File]] = defaultdict(dict)
        for file in files:
            folder, _, filename = file.source.name.rpartition("/")
            folders[folder][filename] = file
        return {
            _key(source): inputs
            for own in folders.values()
            for layout in (_megatron, _infini_gram, self._saved_dataset)
            for source, inputs in layout(own)
        }

    def _saved_dataset(self, own: dict[str, _File]) -> Iterator[tuple[Source, list[Input]]]:
        if "dataset_dict.json" in own and own["dataset_dict.json"].loose:
            yield own["dataset_dict.json"].source, []
        loose = {name: file.source for name, file in own.items() if file.loose}
        names = huggingface.data_files_among(loose)
        if names is None:
            return
        if not globs_excluded(self._options) and (lost := sorted(set(names) - own.keys())):
            raise InputError(f"{loose[huggingface.STATE]} lists {lost[0]}, which is not there.")
        for name, source in loose.items():
            yield source, [Input(source, "arrow")] if name in names else []
            if name not in names and name not in huggingface.OWN_FILES:
                self.left_out.append(LeftOut(str(source), "is not part of the saved dataset"))

    def _of_one_kind(self, inputs: list[Input]) -> list[Input]:
        """Leave out the notes in a folder of ids, or the arrays in a folder of texts."""
        ids = [item for item in inputs if item.format in ID_FORMATS]
        texts = [item for item in inputs if item.format not in (*ID_FORMATS, "index")]
        if not ids or not texts:
            return inputs
        unit, traits = self._options["unit"], traits_asked(self._options)
        notes = [item for item in texts if item.loose and goes_with_ids(item.source)]
        if traits.is_subword:
            unfit, reason = [n for n in notes if is_note(n.source.filename)], "is not ids"
        elif traits.takes_ids or (unit is None and all(map(_describes_ids, texts))):
            unfit, reason = notes, "is not ids"
        else:
            unfit, reason = [item for item in ids if item.loose], "is not text"
        self.left_out += [LeftOut(str(item.source), reason) for item in unfit]
        dropped = set(map(id, unfit))
        return [item for item in inputs if id(item) not in dropped]


def _describes_ids(item: Input) -> bool:
    is_data = item.format in COLUMNAR_FORMATS
    return is_data or (item.loose and (is_note(item.source.filename) or item.format == "json"))


def _megatron(own: dict[str, _File]) -> Iterator[tuple[Source, list[Input]]]:
    for name, index in own.items():
        if index.content == "megatron" and (data := own.get(f"{name[:-4]}.bin")):
            yield data.source, [Input(data.source, "megatron", companion=index.source)]
            yield index.source, []


def _infini_gram(own: dict[str, _File]) -> Iterator[tuple[Source, list[Input]]]:
    sources = {name: file.source for name, file in own.items() if file.loose}
    if shards := infinigram.shards_among(sources):
        for name in filter(infinigram.OWN_FILES.fullmatch, sources):
            yield sources[name], []
        inputs = [Input(s.tokens, "infini-gram", False, s.metadata, s.width) for s in shards]
        yield shards[0].tokens, inputs


def _key(source: Source) -> tuple[Path, str]:
    return source.path, source.name


def _status(source: Source) -> os.stat_result:
    try:
        return os.stat(source.location)
    except OSError:
        with file_errors("read", source):  # only on failure: it costs as much as `stat`
            raise
