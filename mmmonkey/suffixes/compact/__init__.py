"""The compact form: opening its parts, and encoding their successors."""
