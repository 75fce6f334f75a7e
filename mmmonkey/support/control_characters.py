"""Escaping the control characters that a terminal or a web page would otherwise obey."""

import re

# Control codes, line separators, bidirectional controls, and surrogates for invalid UTF-8 bytes.
UNSAFE = "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def escape(text: str, keep: str = "") -> str:
    if text.isprintable():
        return text
    return re.sub(
        UNSAFE, lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text
    )
