"""Reading a corpus back as records, and leaving some of it out. Only cleaning needs these."""
