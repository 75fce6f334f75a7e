"""The verbs that query an index for counts, hits, neighbours, n-grams, documents and repeats."""
