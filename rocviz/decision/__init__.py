"""Selecting a rule, recording it, and carrying it to production."""
