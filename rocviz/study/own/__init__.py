"""`rocviz.run_study`: the selection study with a caller's own estimators and selectors."""
