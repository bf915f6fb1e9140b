"""Rules say which cases to flag."""
