"""What one request may ask for. The manual lists these."""

USUAL_SECONDS = 60.0
BODY = 16 << 20  # bytes
ANSWER = 256 << 20  # bytes
ROWS = 1_000_000
ORDER = 1000
WIDTH = 10_000  # tokens on each side of a hit
LENGTH = 1_000_000  # tokens of a sample
WORKERS = 32  # requests under way, but for single counts. Others wait their turn
