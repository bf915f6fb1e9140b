"""Choosing data, and training models on it."""
