"""A rule's forecast and its sentence, as far as they can be known before the conditions are."""

from collections.abc import Sequence

from rocviz.core.conditions import Conditions
from rocviz.core.forecast import Forecast
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, SELECTORS
from rocviz.core.phrases import LOOSE, NO_BETTER, RIVALS, UNKNOWN_SHARE, sentence_with
from rocviz.core.resampling.forecasting import selector_forecast
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule
from rocviz.core.rules.constant import ConstantRule
from rocviz.live.rules import Json

_GAP = "\0"
_MOST_ROWS_READ = 3_000_000
"""What weighted or clustered rows are worth takes a pass over them. Past this many rows in all,
neighbouring rules share a pass, and a drag's intervals become exact only on release."""
_BASES = {
    "test": "Forecast from the test rows",
    "corrected": "Forecast allowing for the luck of the choice",
    "measured": "As measured where the rule was chosen, so optimistic",
}

PHRASES = {
    "loose": LOOSE,
    "unknown": UNKNOWN_SHARE,
    "noBetter": [NO_BETTER.format(rival=rival) for rival in RIVALS.values()],
    "bases": _BASES,
}


def answers(rules: Sequence[Rule], validation: RocSpace, test: RocSpace | None) -> list[Json]:
    """For picks of the default selector, whose forecast rates depend on the rule alone."""
    spaces = [space for space in (validation, test) if isinstance(space, ScoreSpace)]
    rows = max((len(space.sample) for space in spaces if not space.sample.is_plain), default=0)
    sharing = 1 + rows * len(rules) // _MOST_ROWS_READ
    selector, anywhere, written = SELECTORS[DEFAULT_SELECTOR], Conditions(0.5), []
    sizes: tuple[float, float] | None = None
    for place, rule in enumerate(rules):
        known = sizes if place % sharing else None
        forecast = selector_forecast(selector, rule, anywhere, validation, test, sizes=known)
        sizes = None if isinstance(rule, ConstantRule) else forecast.class_sizes
        words = sentence_with(rule, forecast, _GAP).split(_GAP)
        written.append(forecast_entry(rule, forecast, words))
    return written


def forecast_entry(rule: Rule, forecast: Forecast, words: Sequence[str]) -> Json:
    """`words` are the sentence's parts, between which the script puts the PPV."""
    entry: Json = {
        "words": list(words),
        "basis": forecast.basis,
        "fpr": forecast.fpr,
        "tpr": forecast.tpr,
    }
    if isinstance(rule, ConstantRule):
        return entry | {"certain": True}
    if forecast.bounds is None:
        return entry
    return entry | {
        "bounds": {"fpr": _short(forecast.bounds.fpr), "tpr": _short(forecast.bounds.tpr)},
        "ratios": _short(forecast.likelihood_ratios[0]),
        "flawless": bool(forecast.seen and not forecast.seen.fp),
    }


def _short(interval: tuple[float, float]) -> list[float]:
    return [float(f"{min(end, 1e300):.10g}") for end in interval]
