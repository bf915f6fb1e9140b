"""Splitting data and training models on it."""
