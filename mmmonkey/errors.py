"""Every exception that mmmonkey raises on purpose."""

from .messages import in_flags, in_keywords


class Error(Exception):
    """The base of them all. The message is one sentence, fit to show to a user."""

    _message: str | None = None  # with both spellings of its options

    def __init__(self, *args: object) -> None:
        if len(args) == 1 and isinstance(args[0], str):
            self._message, args = args[0], (in_keywords(args[0]),)
        super().__init__(*args)

    def for_command(self) -> str:
        """The message, with flags in place of keywords."""
        return in_flags(self._message or str(self))


class UsageError(Error, ValueError):
    """An option or a query that makes no sense."""


class ArgumentsError(UsageError):
    """A verb's arguments are missing, or do not go together. The command adds its usage line."""


class WrongTypeError(UsageError, TypeError):
    """An option or a query of the wrong type."""


class InputError(Error):
    """A corpus that cannot be read as it was asked to be."""


class EmptyCorpusError(InputError):
    def __init__(self, skipped: int) -> None:
        super().__init__(skipped)
        self.skipped = skipped

    def __str__(self) -> str:
        why = "every record's text is blank" if self.skipped else "there is not one token in it"
        return f"The corpus is empty: {why}."


class BudgetError(Error):
    """There is too little memory or disk for a build. The message says how much it needs."""


class MissingExtraError(Error, ImportError):
    """An optional feature's package is not installed."""


class ClusterError(Error):
    """A Dask scheduler or its workers failed."""


class CollectionError(Error):
    """Some index files do not make up one whole corpus."""


class CompactIndexError(Error):
    """The call needs the full form of an index. The message says how to expand it."""


class SamplingError(Error):
    """No text meets the conditions that were set."""


class FileError(Error, OSError):
    """The system refused to read or write a file."""


class ForeignFileError(Error):
    """The file is not an index."""


class NewerIndexError(Error):
    """The index needs a later release of mmmonkey."""


class DamagedIndexError(Error):
    """The index is not as it was written."""

    def __init__(self, path: str, fault: str) -> None:
        super().__init__(path, fault)

    def __str__(self) -> str:
        return "{} is damaged: {}; restore it or build it again.".format(*self.args)


class TruncatedIndexError(DamagedIndexError):
    """The end of the index is missing."""

    def __str__(self) -> str:
        return "{} is truncated: {}; copy it or build it again.".format(*self.args)


class DamagedSideFileError(DamagedIndexError):
    """A cache is not as it was written."""

    def __str__(self) -> str:
        return "{} is damaged: {}; run this again, and it will be made anew.".format(*self.args)


class ReplacedIndexError(Error):
    """A pickled index names a file that now holds something else."""


class HintWarning(UserWarning):
    """A query that has been answered, but may not mean what was meant."""
