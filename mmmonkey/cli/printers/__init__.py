"""A verb whose output for people is more than one table has a module of its name here.

Each has `show(answer, style, arguments)`, where the style is "json", "csv" or None.
"""
