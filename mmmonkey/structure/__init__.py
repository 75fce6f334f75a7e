"""Unsupervised discovery of structure: word segmentation (chunks) and word classes (bags)."""
