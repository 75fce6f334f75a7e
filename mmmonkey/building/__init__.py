"""From sources to a published index file."""
