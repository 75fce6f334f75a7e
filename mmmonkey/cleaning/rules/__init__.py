"""What each option of `clean` removes."""
