"""The options that say how files are read, and how their text becomes tokens."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Annotated, Any, TypedDict

import numpy as np
from numpy.typing import DTypeLike

from ..errors import UsageError, WrongTypeError
from ..messages import option
from ..support.argument_checks import PathLike
from ..text.rules import DOCUMENTS, ERRORS, PUNCTUATION, SPACES
from ..text.traits import TRAITS, UNITS, Traits
from ..verbs.option import Default, Kind, Option
from .field_paths import USUAL_FIELD
from .formats import FORMATS

PLAIN = Traits()
PageConditions = str | Iterable[str] | Mapping[str, str]


# A request to the server names no file, so it has no use for any of these.
_option = partial(Option, only="command")
UNIT = _option(
    "What one token is.", usual="char; word for some verbs", choices=UNITS, noun="unit option"
)


class ReadingOptions(TypedDict, total=False):
    """How files are read and cut into documents."""

    documents: Annotated[
        str | None,
        _option(
            "What counts as a document. No n-gram crosses from one document to the next.",
            usual="file, or as the index was built",
            choices=DOCUMENTS,
            noun="documents option",
        ),
    ]
    format: Annotated[
        str | None,
        _option(
            "The format of the files.",
            usual="by each file's extension",
            choices=FORMATS,
            noun="format option",
        ),
    ]
    field: Annotated[
        str | int | Sequence[str | int] | None,
        _option(
            "The field that holds a record's text, such as doc.text.",
            "PATH",
            str,
            several=True,
            usual=USUAL_FIELD,
        ),
    ]
    no_header: Annotated[
        bool,
        Default(False),
        _option(f"Tables have no header, so {option('field')} numbers their columns from 1."),
    ]
    exclude: Annotated[
        PathLike | Sequence[PathLike] | None,
        _option("Leave out these files of a folder or an archive.", "GLOB", str, several=True),
    ]
    encoding: Annotated[str, Default("utf-8"), _option("The encoding of the files.", "NAME")]
    errors: Annotated[
        str,
        Default("strict"),
        _option(
            "Stop at bytes that cannot be decoded, or replace them.",
            choices=ERRORS,
            noun="error handling",
        ),
    ]
    dtype: Annotated[
        DTypeLike | None, _option("The type of the ids in a raw file, such as uint16.", "TYPE", str)
    ]
    separator: Annotated[
        int | None,
        _option("The id that stands between documents.", "ID", least=-(2**63), most=2**64 - 1),
    ]
    infini_gram_version: Annotated[
        int | None,
        _option(
            "The version of an infini-gram folder, which does not record it.", "4|5", usual="4"
        ),
    ]
    transcriber: Annotated[
        str | None, _option("Read only this transcriber's lines of an IVTFF file.", "LETTER")
    ]
    pages: Annotated[
        PageConditions | None,
        _option("Read only the IVTFF pages with this variable.", "L=A", str, several=True),
    ]
    uncertain_spaces: Annotated[
        str | None,
        _option(
            "Keep or drop the uncertain spaces of an IVTFF file.",
            usual="keep",
            choices=("keep", "drop"),
            noun="uncertain_spaces option",
        ),
    ]


class TokenOptions(TypedDict, total=False):
    """How text becomes tokens."""

    unit: Annotated[str | None, UNIT]
    tokenizer: Annotated[
        PathLike | None,
        _option("Use this tokenizer: a Hugging Face name, or a tokenizer.json.", "NAME", str),
    ]
    glyphs: Annotated[
        PathLike | Iterable[str] | None,
        _option("A list of symbols that are written with several letters.", "FILE", Kind.PATH),
    ]
    spaces: Annotated[
        str | None,
        _option(
            "What to do with spaces, when tokens are letters.",
            usual="keep",
            choices=SPACES,
            noun="spaces option",
        ),
    ]
    punctuation: Annotated[
        str | None,
        _option(
            "Keep or drop punctuation, when tokens are words.",
            usual="keep",
            choices=PUNCTUATION,
            noun="punctuation option",
        ),
    ]
    lowercase: Annotated[
        bool, Default(False), _option("Put the corpus in lower case, and later each query too.")
    ]
    verbatim: Annotated[
        bool, Default(False), _option("Keep line ends, blanks and accents exactly as they are.")
    ]


class TextOptions(TokenOptions, ReadingOptions, total=False):
    """The reading and token options together. Readers get them all, with defaults filled in."""


def check_text_options(options: TextOptions) -> None:
    """Make the checks that the options' declarations cannot express, before any input is read."""
    if not isinstance(options["transcriber"], str | None):
        raise WrongTypeError("The transcriber must be a string.")
    _check_reading(options)
    if options["tokenizer"] is not None and options["unit"] is not None:
        raise UsageError(
            f"{option('tokenizer')} decides what a token is, so it cannot go with {option('unit')}."
        )
    try:
        "".encode(options["encoding"])
    except (LookupError, TypeError, ValueError):
        raise UsageError(f"{options['encoding']!r} is not a known text encoding.") from None
    if options["dtype"] is not None and not _is_integer_type(options["dtype"]):
        raise UsageError(
            f"{option('dtype')} must be an integer type such as uint16, not {options['dtype']!r}."
        )


def _check_reading(options: ReadingOptions) -> None:
    kinds = (str, int) if options["no_header"] else (str,)
    if not all(isinstance(field, kinds) for field in _each(options["field"])):
        raise WrongTypeError("The field must be a string, or a list of them.")
    if not all(isinstance(glob, (str, os.PathLike)) for glob in _each(options["exclude"])):
        raise WrongTypeError("The exclude option must be a glob, or a list of them.")
    if options["no_header"] and not fields_given(options):
        raise UsageError(
            f"{option('no_header', True)} needs {option('field')}, with the number of a column from"
            " 1."
        )
    version = options["infini_gram_version"]
    if not isinstance(version, Hashable) or version not in (None, 4, 5):
        raise UsageError(f"infini-gram's version {version!r} cannot be read, only 4 and 5.")


def fields_given(options: ReadingOptions) -> tuple[str, ...]:
    return tuple(dict.fromkeys(str(field) for field in _each(options["field"]) if field != ""))


def fields_wanted(options: ReadingOptions) -> tuple[str, ...]:
    return fields_given(options) or (USUAL_FIELD,)


def globs_excluded(options: ReadingOptions) -> list[str]:
    return list(map(os.fspath, _each(options["exclude"])))


def _each(given: Any) -> Sequence[Any]:
    """Return the values of an option that takes either one value or a list."""
    if given is None:
        return ()
    return given if isinstance(given, (list, tuple)) else [given]


def _is_integer_type(dtype: DTypeLike) -> bool:
    try:
        return np.dtype(dtype).kind in "iu"
    except (TypeError, ValueError, SyntaxError):
        return False


def traits_asked(options: TextOptions) -> Traits:
    """Return the traits of the unit that the options name, or default traits if they name none."""
    if options["tokenizer"] is not None:
        return TRAITS["tokenizer"]
    return TRAITS.get(options["unit"] or "") or PLAIN
