"""Choosing a file's format, from its name, its content and the options."""

from ..errors import InputError
from ..messages import option
from ..storage.collection import is_note
from ..storage.header import MAGIC
from .field_paths import USUAL_FIELD
from .formats import (
    ARCHIVE_FORMATS,
    COLUMNAR_FORMATS,
    FORMAT_BY_SUFFIX,
    JSON_FORMATS,
    MARKUP_FORMATS,
    TABLE_FORMATS,
    content_of,
)
from .options import TextOptions, fields_given, traits_asked
from .source_file import Source, UnfitError, head_of

PROSE_SUFFIXES = (".txt", ".md", ".rst")
SETTINGS_SUFFIXES = (".json", ".yaml", ".yml", ".toml", ".py", ".sh")
VAGUE_SUFFIXES = (".txt", ".dat", ".data", ".bak")
SPARK_FILES = ("_SUCCESS", "_common_metadata", "_metadata", "_committed_", "_started_")
NOT_TEXT = (
    f"if it is ids, give their {option('dtype')}; if it is UTF-16 or the like, name its"
    f" {option('encoding')}; and save a spreadsheet or a document as CSV or text"
)


def look_at(source: Source, options: TextOptions) -> str:
    """Classify a file by its first bytes. A pipe is "unseen" until it is read."""
    if source.piped:
        return "unseen"
    head = head_of(source, text=options["dtype"] is None and not traits_asked(options).is_raw)
    return "index" if head.startswith(MAGIC) else content_of(head, options["encoding"])


def archive_format(source: Source, content: str, options: TextOptions) -> str | None:
    """Return "tar" or "zip" if the file is to be read as an archive, or else None.

    When the tokens are bytes, only the name counts. A zip with another extension may be a document
    or a spreadsheet, so it is not opened.
    """
    named = FORMAT_BY_SUFFIX.get(source.suffix)
    if named in ARCHIVE_FORMATS:
        return content if content in ARCHIVE_FORMATS else named
    is_archive = content == "tar" or (content == "zip" and not source.suffix)
    return content if is_archive and not traits_asked(options).is_raw else None


def goes_with_ids(source: Source) -> bool:
    """Return whether the name suggests notes or settings, as people keep beside files of ids."""
    return (
        source.suffix in (*PROSE_SUFFIXES, *SETTINGS_SUFFIXES, ".csv", ".tsv")
        or is_note(source.filename)
    ) and source.suffix not in (".bin", ".npy")


def format_of(source: Source, content: str, options: TextOptions, *, loose: bool) -> str:
    """Choose a file's format. A `loose` file came from a folder or archive, and may not be data."""
    named = FORMAT_BY_SUFFIX.get(source.suffix)
    if "index" in (named, content):
        return "index"
    if loose and source.filename.startswith(SPARK_FILES) and not source.suffix:
        raise UnfitError(source, "is Spark's own")
    if content in COLUMNAR_FORMATS and (named or not traits_asked(options).is_raw):
        named = content
    if options["dtype"] is not None and named not in COLUMNAR_FORMATS:
        if loose and (named in JSON_FORMATS or goes_with_ids(source)):
            raise UnfitError(source, "is not ids")
        return "npy" if content == "npy" else "raw"
    if named == "npy" or (content == "npy" and not traits_asked(options).is_raw):
        return "npy"
    is_decoded = not traits_asked(options).is_raw and named not in MARKUP_FORMATS
    if content == "iso-2022" and is_decoded and options["errors"] == "strict":
        raise InputError(
            f"{source} has the escapes of ISO 2022; name its encoding, as with"
            f" {option('encoding', 'iso-2022-jp')} or iso-2022-kr."
        )
    if content == "warc" or named in MARKUP_FORMATS:
        named = _markup_format(source, content, options, loose)
    form = options["format"] or named
    if content == "binary" and form == named and named in (*JSON_FORMATS, *TABLE_FORMATS):
        # Its name says that it is data, so fail instead of leaving it out.
        raise InputError(f"{source} is not text; " + NOT_TEXT + ".")
    if form is None or (form != named and (loose or form not in COLUMNAR_FORMATS)):
        _check_fit(source, content, form, options, loose)
    if form is not None:
        return form
    if fields_given(options):
        return "json" if content == "json" else "jsonl"
    if content in JSON_FORMATS and source.suffix == ".jl":  # Julia uses this extension too
        return "jsonl"
    # In a project's folder, notebooks and the like are JSON with extensions of their own.
    has_own_name = loose and source.suffix[1:].isalpha() and source.suffix not in VAGUE_SUFFIXES
    if content == "jsonl" or (content == "json" and not has_own_name):
        excluding = f" {option('exclude')} to leave it out," if loose else ""
        raise InputError(
            f"{source} looks like JSON, and its name does not say; use {option('format', content)}"
            f" to read its records,{excluding} or {option('format', 'text')} to take it as it is."
        )
    return "text"


def _markup_format(source: Source, content: str, options: TextOptions, loose: bool) -> str | None:
    """Return the format of a file that looks like markup, or None if it is not to be parsed."""
    if options["format"] or traits_asked(options).is_raw or content in ("empty", "binary"):
        return None
    form = "warc" if content == "warc" else FORMAT_BY_SUFFIX[source.suffix]
    fields = fields_given(options)
    if form != "xml" and fields and (loose or fields != (USUAL_FIELD,)):
        raise UnfitError(source, "has no fields", f"read it without {option('field')}")
    return form


def _check_fit(
    source: Source, content: str, form: str | None, options: TextOptions, loose: bool
) -> None:
    """Raise `UnfitError` if the content does not suit a format that the name does not confirm."""
    if form in COLUMNAR_FORMATS:
        if content != form and (form, content) != ("arrow", "binary"):  # a stream has no signature
            raise UnfitError(source, f"is not {form.title()}")
        return
    is_text = content in ("text", "iso-2022", "warc", "empty", "unseen", *JSON_FORMATS)
    wants_records = form in (*JSON_FORMATS, *TABLE_FORMATS) or (fields_given(options) and not form)
    if not is_text and (wants_records or not traits_asked(options).is_raw):
        raise UnfitError(source, "is not text", NOT_TEXT)
    if loose and wants_records and content != "empty":
        if form in TABLE_FORMATS:
            fits = source.suffix not in (".md", *SETTINGS_SUFFIXES) and not is_note(source.filename)
        else:
            fits = content in JSON_FORMATS or source.suffix in (".json", ".jsonl")
        if not fits:
            raise UnfitError(source, "holds no records", f"name its {option('format')} if it does")
