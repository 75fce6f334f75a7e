"""Independent checks of a suffix array and its columns, for `verify --deep`."""
