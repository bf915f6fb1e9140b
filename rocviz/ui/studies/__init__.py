"""The Study and Sampling pages."""
