"""The verbs that look into an index: counts, hits, collocates, n-grams, documents and repeats."""
