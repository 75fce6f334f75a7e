"""The .mmk container: named arrays with checksums. formats/README.md specifies it."""
