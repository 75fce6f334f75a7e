"""N-gram language models of any order, computed from the index on demand."""
