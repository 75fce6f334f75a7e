"""The keywords that say how files are read, and how their text becomes tokens.

The command makes its flags from these too.
"""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Annotated, Any, TypedDict

import numpy as np
from numpy.typing import DTypeLike

from ..errors import UsageError, WrongTypeError
from ..messages import option
from ..support.argument_checks import PathLike, one_of, true_or_false, whole_number
from ..text.rules import DOCUMENTS, ERRORS, PUNCTUATION, SPACES
from ..text.traits import TRAITS, UNITS, Traits
from ..verbs.signature import Keyword, keywords_of
from .field_paths import USUAL_FIELD
from .formats import FORMATS

PLAIN = Traits()
PageConditions = str | Iterable[str] | Mapping[str, str]


class ReadingOptions(TypedDict, total=False):
    """How files are read and cut into documents."""

    documents: Annotated[str | None, Keyword(None, "What no n-gram crosses.", choices=DOCUMENTS)]
    format: Annotated[
        str | None, Keyword(None, "[default: by each file's extension]", choices=FORMATS)
    ]
    field: Annotated[
        str | int | Sequence[str | int] | None,
        Keyword(
            None,
            "A record's text, such as doc.text; may be repeated.  [default: text]",
            "PATH",
            several=True,
        ),
    ]
    no_header: Annotated[
        bool, Keyword(False, f"{option('field')} numbers a table's columns from 1.")
    ]
    exclude: Annotated[
        PathLike | Sequence[PathLike] | None,
        Keyword(
            None,
            "Files of a folder or an archive to leave out; may be repeated.",
            "GLOB",
            several=True,
        ),
    ]
    encoding: Annotated[str, Keyword("utf-8", "Of the input files.")]
    errors: Annotated[
        str, Keyword("strict", "Stop at undecodable bytes, or replace them.", choices=ERRORS)
    ]
    dtype: Annotated[
        DTypeLike | None, Keyword(None, "The type of a raw file's ids, such as uint16.", "TYPE")
    ]
    separator: Annotated[int | None, Keyword(None, "The id that stands between documents.", "ID")]
    infini_gram_version: Annotated[
        int | None,
        Keyword(None, "Of an infini-gram folder, which does not say.  [default: 4]", "4|5"),
    ]
    transcriber: Annotated[str | None, Keyword(None, "Whose lines of an IVTFF file.", "LETTER")]
    pages: Annotated[
        PageConditions | None,
        Keyword(None, "Only IVTFF pages with this variable.", "L=A", several=True),
    ]
    uncertain_spaces: Annotated[
        str | None, Keyword(None, "In IVTFF.  [default: keep]", choices=("keep", "drop"))
    ]


class TokenOptions(TypedDict, total=False):
    """How text becomes tokens."""

    unit: Annotated[str | None, Keyword(None, "What one token is.  [default: char]", choices=UNITS)]
    tokenizer: Annotated[
        PathLike | None, Keyword(None, "A Hugging Face name, or a tokenizer.json.", "NAME")
    ]
    glyphs: Annotated[
        PathLike | Iterable[str] | None, Keyword(None, "Symbols of several letters.", "FILE")
    ]
    spaces: Annotated[str | None, Keyword(None, "Among letters.  [default: keep]", choices=SPACES)]
    punctuation: Annotated[
        str | None, Keyword(None, "Among words.  [default: keep]", choices=PUNCTUATION)
    ]
    lowercase: Annotated[bool, Keyword(False, "Lower the corpus, and later each query.")]
    verbatim: Annotated[bool, Keyword(False, "Keep line ends, blanks and accents as they are.")]


class TextOptions(TokenOptions, ReadingOptions, total=False):
    """Both. The readers are given every one of them, with its default filled in."""


def check_text_options(options: TextOptions) -> None:
    """Before any input is read."""
    one_of("error handling", options["errors"], ERRORS)
    for name, keyword in keywords_of(TextOptions).items():
        value = options.get(name)
        if keyword.choices and value is not None:
            one_of(f"{name} option", value, keyword.choices)
        if keyword.default is False:
            true_or_false(name, value)
    if not isinstance(options["transcriber"], str | None):
        raise WrongTypeError("The transcriber must be a string.")
    _check_reading(options)
    if options["separator"] is not None:
        whole_number("separator", options["separator"], -(2**63), 2**64 - 1)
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
    """Of an option that takes one value or a list."""
    if given is None:
        return ()
    return given if isinstance(given, (list, tuple)) else [given]


def _is_integer_type(dtype: DTypeLike) -> bool:
    try:
        return np.dtype(dtype).kind in "iu"
    except (TypeError, ValueError, SyntaxError):
        return False


def traits_asked(options: TextOptions) -> Traits:
    """Of the unit that the options name; plain ones, if they leave it to the input."""
    if options["tokenizer"] is not None:
        return TRAITS["tokenizer"]
    return TRAITS.get(options["unit"] or "") or PLAIN
