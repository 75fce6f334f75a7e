"""Compiled loops: arrays in, arrays out. No array's contents can make one read out of bounds."""
