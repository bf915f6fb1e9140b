"""Users' files and arrays: reading them, and finding what each column is."""
