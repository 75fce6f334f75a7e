"""Helpers for treating a text as an array of code points."""

import numpy as np

from ..support.arrays import Array

LINE_FEED, CARRIAGE_RETURN = b"\n\r"


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def are_stray_bytes(points: Array) -> Array:
    """Return a mask of the code points that `surrogateescape` substitutes for invalid bytes."""
    return np.asarray((points >= 0xDC80) & (points <= 0xDCFF))


def utf8_sizes(points: Array, are_stray: Array) -> Array:
    return np.where(are_stray, 1, np.searchsorted([0, 0x80, 0x800, 0x10000], points, "right"))
