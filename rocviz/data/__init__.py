"""The built-in data sets: the catalog, fetching, and simulated data."""
