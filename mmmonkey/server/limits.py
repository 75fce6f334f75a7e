"""The limits on requests. Each verb declares the limits on its own options."""

from ..verbs.option import MOST_ROWS

USUAL_SECONDS = 60.0
BODY = 16 << 20  # bytes
ANSWER = 256 << 20  # bytes
ROWS = MOST_ROWS
WORKERS = 32  # concurrent requests, apart from quick counts. Any more wait their turn
