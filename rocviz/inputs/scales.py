"""Ratings in words, such as low, medium and high, in their order."""

import re
from collections.abc import Sequence
from unicodedata import normalize

_SCALES = (
    "none|no, minimal|negligible|lowest, low, medium|moderate|intermediate|mid|average|med,"
    " elevated, high, severe, critical|extreme|highest",
    "none|normal|absent, minimal|slight, mild, moderate, marked, severe, critical|profound",
    "negative|neg, trace, weak|weak positive|weakly positive, moderate, positive|pos, strong"
    "|strong positive|strongly positive",
    "no|negative|normal|benign|absent, unlikely, maybe|possible|possibly|unsure|uncertain|equivocal"
    "|questionable|indeterminate|borderline|neutral|atypical, likely|probable|probably|suspicious,"
    " yes|positive|abnormal|malignant|present|definite|definitely|certain",
    "never, rarely|seldom, sometimes|occasionally, often|frequently, usually, always",
    "disagree, neutral|undecided|neither agree nor disagree, agree",
    "green, yellow, amber|orange, red",
)
_DEGREES = {
    **dict.fromkeys(["very", "highly", "strongly", "definitely", "certainly"], 0.3),
    **dict.fromkeys(["extremely", "very very"], 0.4),
    **dict.fromkeys(["probably", "likely", "somewhat", "fairly", "rather", "moderately"], -0.3),
    **dict.fromkeys(["possibly", "slightly"], -0.4),
}
_ROMAN = ["0", "i", "ii", "iii", "iv", "v", "vi"]


def ranks_of(words: Sequence[str]) -> dict[str, float] | None:
    """1, 2, 3 and so on for these lower-case words, if they lie on a known scale."""
    for rank in (*(_Scale(scale).rank for scale in _SCALES), _grade, _pluses):
        places = {
            w: at for w in words if (at := rank(normalize("NFKC", w).rstrip("."))) is not None
        }
        steps = sorted(set(places.values()))
        if len(places) == len(words) and len(steps) > 1:
            return {w: steps.index(places[w]) + 1.0 for w in sorted(places, key=places.__getitem__)}
    return None


class _Scale:
    def __init__(self, steps: str) -> None:
        self.steps = [step.strip().split("|") for step in steps.split(",")]
        self.places = {word: place for place, step in enumerate(self.steps) for word in step}

    def rank(self, text: str) -> float | None:
        text = " ".join(re.findall(r"[^\W_]+", text))
        text = re.sub(r" (risk|suspicion|probability|confidence|priority|grade)$", "", text)
        if text in self.places:
            return self.places[text]
        first, _, last = text.rpartition(" ")
        if last not in self.places:
            return None
        place, first = self.places[last], first.removesuffix(" to")
        if first in _DEGREES:  # "very" moves away from the middle, and "probably" towards it
            return place + _DEGREES[first] * (-1 if place < max(1, len(self.steps) // 2) else 1)
        return (place + self.places[first]) / 2 if first in self.places else None


def _grade(text: str) -> float | None:
    """As in "3 - high", "BI-RADS 4a", "2+" and "stage III"."""
    named = r"(?:(?:grade|stage|level|score|class|tier|[a-z]+[ -]?rads)[ _-]?)"
    found = re.fullmatch(rf"(?:{named}|(?=\d\D))(\d|[iv]+)([a-c]?)(?:\+|\W+[a-z][a-z ]*\)?)?", text)
    if not found or not (found[1].isdecimal() or found[1] in _ROMAN):
        return None
    grade = int(found[1]) if found[1].isdecimal() else _ROMAN.index(found[1])
    return grade + " abc".index(found[2] or " ") / 4


def _pluses(text: str) -> float | None:
    """A test strip's readings."""
    if found := re.fullmatch(r"(\d)\+|\++", text):
        return int(found[1] or len(text))
    return {"negative": 0, "neg": 0, "0": 0, "trace": 0.5, "+/-": 0.5, "±": 0.5}.get(text)
