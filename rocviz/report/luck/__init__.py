"""How much of a decision is luck, in words and tables."""
