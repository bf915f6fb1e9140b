"""Rows from use, for a check: their labels, and the periods or groups that they fall in."""
