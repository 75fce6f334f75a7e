"""Language models of any order, answered from the index."""
