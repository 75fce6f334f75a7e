"""The HTTP API and the explorer. `serve` imports the optional dependencies only when called."""
