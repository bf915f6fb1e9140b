"""The figures of the selection study."""
