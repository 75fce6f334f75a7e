"""Queries and their hits; next tokens; and matching statistics."""
