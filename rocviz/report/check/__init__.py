"""A check in words, tables and HTML."""
