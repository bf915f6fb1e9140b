"""Rough lengths of time, in words."""


def about(seconds: float) -> str:
    """Such as "about 40 seconds" or "about 2.5 hours"."""
    if seconds < 7.5:
        return "a few seconds"
    if seconds < 55:
        return f"about {5 * round(seconds / 5)} seconds"
    if seconds < 90:
        return "about a minute"
    if seconds < 90 * 60:
        return f"about {round(seconds / 60)} minutes"
    return f"about {round(seconds / 1800) / 2:,g} hours"
