"""The build, which reads the sources and writes an index file."""
