"""Text drawn from the corpus's true frequencies, or from a model."""

from .entry import Sample, sample, samples, stream

__all__ = ["Sample", "sample", "samples", "stream"]
