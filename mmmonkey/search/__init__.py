"""The verbs that look into an index: counts, hits, n-grams, documents, repeats and more."""
