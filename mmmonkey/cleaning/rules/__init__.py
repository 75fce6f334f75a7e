"""The rules of `clean`, one for each option that removes something."""
