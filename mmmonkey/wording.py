"""How a message names an option: as a keyword in the library, and as a flag in the command."""


class Wording(str):
    """Part of a message that names keywords, and holds the same in flags for the command.

    Join it to other text with `+`, which keeps both; an f-string keeps only the keywords. Nothing
    is searched or replaced, so a user's own text stays as it is.
    """

    in_flags: str

    def __new__(cls, in_keywords: str, in_flags: str = "") -> "Wording":
        """Unpickling gives only the first, and then sets the attribute."""
        wording = super().__new__(cls, in_keywords)
        wording.in_flags = in_flags
        return wording

    def __add__(self, after: str) -> "Wording":
        return Wording(f"{self}{after}", self.in_flags + in_flags(after))

    def __radd__(self, before: str) -> "Wording":
        return Wording(f"{before}{self}", in_flags(before) + self.in_flags)


def in_flags(text: str) -> str:
    return text.in_flags if isinstance(text, Wording) else text


def option(name: str, value: object = None) -> Wording:
    """Such as `field=` or `errors="replace"`, which are `--field` and `--errors replace`."""
    flag = "--" + name.replace("_", "-")
    if value is None:
        return Wording(f"{name}=", flag)
    if value is True:
        return Wording(f"{name}=True", flag)
    literal = f'"{value}"' if isinstance(value, str) else value
    return Wording(f"{name}={literal}", f"{flag} {value}")
