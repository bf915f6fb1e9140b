"""The sampling wrapper: how far to undersample, and how much SMOTE to add."""
