"""Printing rows as a table, JSON Lines or CSV. Corpus text never acts as a control or formula."""
