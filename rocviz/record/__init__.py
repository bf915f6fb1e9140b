"""A finished decision as frozen data, and its JSON form. Nothing here holds a row."""
