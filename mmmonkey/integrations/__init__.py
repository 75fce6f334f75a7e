"""Adapters for other libraries. No other module imports them or their dependencies."""
