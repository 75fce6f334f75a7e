"""Converting text to numbered tokens and back: text rules, documents, units and vocabularies."""
