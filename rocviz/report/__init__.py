"""A record in, and words, tables, HTML or code out."""
