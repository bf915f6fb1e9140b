"""The mathematics: conditions, curves, hull, rules and selectors. NumPy and SciPy only."""
