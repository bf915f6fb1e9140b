"""The ways to fit a rule to validation data."""
