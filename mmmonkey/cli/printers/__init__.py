"""Printers for verbs whose human-readable output is more than one table, named for the verb.

Each has `show(answer, style, arguments)`, where the style is "json", "csv" or None.
"""
