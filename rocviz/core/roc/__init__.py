"""Rows and models placed in ROC space: rankings, curves, the hull and the search under it."""
