"""Methods fitted again on resamples of the validation rows."""
