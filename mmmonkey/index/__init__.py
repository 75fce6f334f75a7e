"""Look-ups over the parts of one file or of many."""

from .contents import Contents
from .handle import Index, contents_of, open

__all__ = ["Contents", "Index", "contents_of", "open"]
