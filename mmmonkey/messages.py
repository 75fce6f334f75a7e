"""How a message names an option: as a keyword in the library, and as a flag in the command.

A message is an ordinary f-string. It holds both spellings between marks until it is shown. The
marks are noncharacters, which Unicode reserves for a program's own use.
"""

import re

BOTH = "(?s)\ufdd0(.*?)\ufdd1(.*?)\ufdd2"


def worded(in_keywords: str, in_flags: str) -> str:
    """A part of a message that the library and the command word differently."""
    return f"\ufdd0{in_keywords}\ufdd1{in_flags}\ufdd2"


def option(name: str, value: object = None) -> str:
    """Name an option, such as `field=` and `--field`, or an option with its value."""
    flag = flag_of(name)
    if value is None:
        return worded(f"{name}=", flag)
    if value is True:
        return worded(f"{name}=True", flag)
    literal = f'"{value}"' if isinstance(value, str) else value
    return worded(f"{name}={literal}", f"{flag} {value}")


def flag_of(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


def in_keywords(message: str) -> str:
    return message if message.isascii() else re.sub(BOTH, r"\1", message)


def in_flags(message: str) -> str:
    return message if message.isascii() else re.sub(BOTH, r"\2", message)
