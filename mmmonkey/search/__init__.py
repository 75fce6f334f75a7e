"""The verbs that look into an index: for counts, hits, neighbours, n-grams, documents and repeats."""
