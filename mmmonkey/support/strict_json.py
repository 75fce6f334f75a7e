"""JSON that any parser accepts, and that is safe to print on a terminal."""

import json
import re
from math import isfinite

from .control_characters import UNSAFE

ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False)


def strict_json(value: object) -> str:
    """Encode a value as JSON. Infinity and NaN, which JSON lacks, become null."""
    try:
        return ENCODER.encode(value)
    except ValueError:
        return ENCODER.encode(json.loads(json.dumps(value), parse_constant=lambda _: None))


def printable_json(value: object) -> str:
    """Encode a value as strict JSON, escaping even the control characters that JSON allows."""
    if type(value) is int or (type(value) is float and isfinite(value)):
        return repr(value)  # the encoder takes longer to start than to write a number
    line = strict_json(value)
    if line.isascii() and "\x7f" not in line:
        return line
    return re.sub(UNSAFE, lambda found: f"\\u{ord(found[0]):04x}", line)
