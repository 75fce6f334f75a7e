"""Extracting the text of HTML pages, XML and TEI files, and web archives."""
