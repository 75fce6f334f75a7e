"""Printing rows as a table, JSON Lines or CSV. Text from a corpus always stays text."""
