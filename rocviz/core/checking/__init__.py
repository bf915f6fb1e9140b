"""Whether a rule still does on new rows what was forecast, and if not, why."""
