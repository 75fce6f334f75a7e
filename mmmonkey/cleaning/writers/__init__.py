"""The formats in which a cleaned corpus is written."""
