"""Reading tables, the data set catalog and simulated data."""
