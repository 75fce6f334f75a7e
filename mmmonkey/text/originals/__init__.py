"""The text as it was given, which is kept as edits to what the tokens spell."""
