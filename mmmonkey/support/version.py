"""The package's version, which is set in pyproject.toml."""

from importlib.metadata import version

__version__ = version("mmmonkey")
