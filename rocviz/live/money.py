"""Explore where each case has its own costs: ROC space with each case weighed by its stake.

A positive weighs its gain and a negative its loss (Fawcett, "ROC graphs with instance-varying
costs", 2006), so that cost is again linear in the two rates. A decision depends on the prior and
the factors on gain and loss through one slope alone, so decisions at some slopes make a table of
steps.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import msgspec
import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.calibration.cutoffs import calibration_of
from rocviz.core.case_costs import CaseCosts
from rocviz.core.errors import InputError
from rocviz.core.performance import Performance
from rocviz.core.phrases import LABELS, rule_label
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.core.rules.saving import SavingRule
from rocviz.core.stakes.methods import MODELS_TRIED
from rocviz.figures.style import selector_symbol
from rocviz.live.answers import forecast_entry
from rocviz.live.curves import model_curves
from rocviz.live.explore import Words, scene_facts
from rocviz.live.rules import Json, RuleWriter
from rocviz.live.steps import StepTables
from rocviz.record.record import THRESHOLD, Record

BEST = "best"
_ROWS = {
    BEST: ("Chosen rule", "By expected saving, or one threshold if that is no worse.", "rocch"),
    THRESHOLD: ("One threshold", "The cheapest single threshold on any model.", "accuracy-max"),
}
_CORNERS, _DETAIL = 300, 0.6
_FEWEST_STEPS, _MOST_STEPS = 16, 96
_FURTHEST = 18.0
"""In log-odds, so that a step's prior stays clear of 0 and 1."""
_HIDDEN = (
    "The chosen rule may lie under the hull, whose corners owe something to luck. Selectors, "
    "isometrics and the other pictures are left out: they count cases."
)


class MoneySpace:
    """The models, and the best few ranked `by_saving` too, in the weighted ROC space.

    `costs` have no factors on them. `stakes` are the mean weights of a positive and a negative.
    """

    def __init__(self, validation: ScoreSpace, test: ScoreSpace | None, costs: CaseCosts) -> None:
        self._rows = validation.sample
        self._test_rows = None if test is None else test.sample
        self._costs = costs
        calibration = calibration_of(validation)
        tried = [curve.model for curve, _ in calibration.ranked[:MODELS_TRIED]]
        label = LABELS[SavingRule.kind]
        self.by_saving = {
            label.format(model=model): calibration.scorer(blended=False, model=model)
            for model in tried
        }
        weights = self._weights(self._rows)
        loss, gain = self._rows.class_means(weights)
        self.stakes = {"fn": gain, "fp": loss}
        self.weightless = int(np.count_nonzero(weights == 0))
        self.validation, self.test = self._weighted(self._rows), None
        if self._test_rows is not None:
            with suppress(InputError):  # a class of the test rows has nothing at stake
                self.test = self._weighted(self._test_rows)
        self._writer = RuleWriter(self.validation, self.test)

    def scene(
        self,
        decide: Callable[[float], tuple[Record, list[str]]],
        *,
        prior: float,
        words: Words,
        page: Json,
    ) -> str:
        """As JSON. `decide` gives the decision at a prior, and its sentence around the PPV."""
        odds = self._odds_against()
        picks = [self.picks(*decide(1 / (1 + each))) for each in odds.tolist()]
        breaks = np.sqrt(odds[:-1] * odds[1:]) * self.stakes["fp"] / self.stakes["fn"]
        tables = StepTables(self.validation, None, _CORNERS)
        corners, cheapest = tables.corners(), tables.table(tables.lead)
        rules, selectors = list(map(self._writer.rule, tables.rules)), []
        for name, (title, summary, look) in _ROWS.items():
            selectors.append(
                {"name": name, "title": title, "summary": summary, "follows": "expected"}
                | {"symbol": selector_symbol(look), "breaks": breaks.tolist()}
                | {"picks": list(range(len(rules), len(rules) + len(picks)))}
            )
            rules += [each[name] for each in picks]
        models = model_curves(self.validation, self.test, [], _DETAIL)
        facts = scene_facts(self.validation, self.test, prior, words, page)
        facts["help"] |= {"lacking": _HIDDEN, "selector": "The rule that Decide gives."}
        drawn = {"corners": corners, "rules": rules, "selectors": selectors, "measures": {}}
        drawn["cheapest"] = cheapest
        drawn |= {"models": [model | {"auc": None} for model in models], "stakes": self.stakes}
        return msgspec.json.encode(facts | drawn).decode()

    def picks(self, record: Record, words: Sequence[str]) -> Json:
        """A decision's rule with its answer, and the best single threshold."""
        picks = {}
        for name, pick in ((BEST, record.pick), (THRESHOLD, record.baselines[THRESHOLD])):
            picks[name] = self._writer.rule(pick.rule) | {"priced": self._priced(pick, self._rows)}
            if isinstance(pick.rule, SavingRule):
                picks[name]["colour"] = self._writer.colours[rule_label(pick.rule)]
        forecast = record.forecast
        judged = self._test_rows if forecast.basis == "test" and self._test_rows else self._rows
        priced = {"priced": self._priced(forecast, judged)}
        picks[BEST]["answer"] = forecast_entry(record.pick.rule, forecast, words) | priced
        return picks

    def _priced(self, result: Performance, rows: Sample) -> Json:
        """The point at which the scene's formula gives this cost, refunds and all."""
        costs = result.conditions.per_case
        assert costs is not None
        perfect = costs.of_flags(rows.costs, rows.labels, rows.labels)
        (spared, caught), (negative, positive) = rows.class_means(perfect), result.class_costs
        return {
            "fpr": (negative - spared) / (costs.loss_scale * self.stakes["fp"]),
            "tpr": 1 - (positive - caught) / (costs.gain_scale * self.stakes["fn"]),
            "right": {"tp": caught, "tn": spared},
        }

    def _odds_against(self) -> Floats:
        """Where to decide: closest together where the picks change fastest."""
        sample = self.validation.sample
        shrunk = _MOST_STEPS * (2000 / len(sample)) ** 0.3
        third = round(min(max(shrunk, _FEWEST_STEPS), _MOST_STEPS) / 3)
        levels = sample.scores[next(iter(self.by_saving))].clip(-_FURTHEST, _FURTHEST)
        marks = [np.linspace(levels.min() - 1, levels.max() + 1, third)]
        for members in (sample.labels, ~sample.labels):
            marks.append(np.quantile(levels[members], (np.arange(third) + 0.5) / third))
        odds: Floats = np.exp(np.unique(np.concatenate(marks).round(3)))
        return odds

    def _weights(self, rows: Sample) -> Floats:
        gain, loss = self._costs.gain(rows.costs), self._costs.loss(rows.costs)
        weights: Floats = np.where(rows.labels, gain, loss).clip(min=0.0)
        return weights

    def _weighted(self, rows: Sample) -> ScoreSpace:
        gain, loss = (
            np.log(np.maximum(stake(rows.costs), 1e-300))
            for stake in (self._costs.gain, self._costs.loss)
        )
        scores = dict(rows.scores) | {
            name: scorer.total(rows.scores) + gain - loss for name, scorer in self.by_saving.items()
        }
        weights = self._weights(rows) * (1 if rows.weights is None else rows.weights)
        weighted = replace(rows, scores=scores, weights=weights)
        return ScoreSpace(weighted.take(np.flatnonzero(weights)))
