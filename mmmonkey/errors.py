"""The exceptions that mmmonkey raises on purpose, and the warning that it issues."""

from .messages import in_flags, in_keywords


class Error(Exception):
    """The base class of mmmonkey's errors. The message is one sentence, fit to show to a user."""

    _message: str | None = None  # names each option both as a keyword and as a flag

    def __init__(self, *args: object) -> None:
        if len(args) == 1 and isinstance(args[0], str):
            self._message = args[0]
        super().__init__(*(in_keywords(each) if isinstance(each, str) else each for each in args))

    def for_command(self) -> str:
        """Return the message for the command line, with options named as flags."""
        return in_flags(self._message or str(self))


class UsageError(Error, ValueError):
    """An option or a query is invalid."""


class ArgumentsError(UsageError):
    """A verb's arguments are missing or incompatible. The command also prints its usage line."""


class WrongTypeError(UsageError, TypeError):
    """An option or a query has the wrong type."""


class InputError(Error):
    """The input cannot be read with the options that were given."""


class EmptyCorpusError(InputError):
    """The input has no tokens. `skipped` is the number of records whose text was blank."""

    def __init__(self, skipped: int) -> None:
        super().__init__(skipped)
        self.skipped = skipped

    def __str__(self) -> str:
        why = "every record's text is blank" if self.skipped else "there is not one token in it"
        return f"The corpus is empty: {why}."


class BudgetError(Error):
    """There is too little memory or disk space for a build. The message says what it needs."""


class MissingExtraError(Error, ImportError):
    """A package that an optional feature needs is not installed."""


class ClusterError(Error):
    """A Dask scheduler or its workers failed."""


class CollectionError(Error):
    """The index files that were opened together do not form one complete corpus."""


class CompactIndexError(Error):
    """The call needs a full index, and this one is compact. The message says how to expand it."""


class SamplingError(Error):
    """No text can be generated under the constraints that were set."""


class FileError(Error, OSError):
    """The operating system failed to read or write a file."""


class ForeignFileError(Error):
    """A file is not an index, or an output would overwrite an input or another kind of file."""


class NewerIndexError(Error):
    """The index needs a later release of mmmonkey."""


class DamagedIndexError(Error):
    """The index is corrupt: it fails a checksum, or its contents are inconsistent."""

    def __init__(self, path: str, fault: str) -> None:
        super().__init__(path, fault)

    def __str__(self) -> str:
        return "{} is damaged: {}; restore it or build it again.".format(*self.args)


class TruncatedIndexError(DamagedIndexError):
    """The end of the index is missing."""

    def __str__(self) -> str:
        return "{} is truncated: {}; copy it or build it again.".format(*self.args)


class DamagedSideFileError(DamagedIndexError):
    """A side file, which caches a model's statistics, is corrupt. The next run rebuilds it."""

    def __str__(self) -> str:
        return "{} is damaged: {}; run this again, and it will be made anew.".format(*self.args)


class ReplacedIndexError(Error):
    """The index's file has been replaced since the index was pickled, or the server started."""


class HintWarning(UserWarning):
    """A query was answered, but it may not mean what its author intended."""
