"""The two papers' studies, and the runner and store that they share."""
