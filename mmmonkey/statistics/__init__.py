"""Statistical formulas and samples that several analyses share."""
