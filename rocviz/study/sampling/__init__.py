"""The sampling study: how to resample the training data when the test prior may change."""
