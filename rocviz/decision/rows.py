"""The data behind a fresh decision, and each part of its record that is worked out on first use."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from rocviz.core.forecast import Forecast, Saving
from rocviz.core.lazy import lazy
from rocviz.core.limits import Limits
from rocviz.core.methods.base import Method
from rocviz.core.methods.conflict import LimitsConflictError
from rocviz.core.methods.limited import MOST_SEARCHED, NoRuleError, Solution, WithinLimits
from rocviz.core.methods.picks import Pick, all_picks
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, SELECTORS, Selector
from rocviz.core.resampling.forecasting import (
    cost_correlation,
    forecast_of,
    limits_optimism,
    saving_of,
    selector_forecast,
    selector_optimism,
)
from rocviz.core.roc.binned import BinnedScores
from rocviz.core.roc.hull import Hull
from rocviz.core.roc.search import hull_within
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule, ScoreRule
from rocviz.core.rules.saving import SavingRule
from rocviz.core.stats.counts import Counts
from rocviz.decision.baselines import baseline_rules
from rocviz.decision.robustness import robustness_of
from rocviz.record.record import YOUDEN, DataSummary, Guarantee, Origin, Record, Robustness
from rocviz.record.request import Request
from rocviz.record.statistics import Statistics
from rocviz.report import wording
from rocviz.report.cautions import cautions


@dataclass(frozen=True, eq=False)
class Rows:
    validation: RocSpace
    test: RocSpace | None
    request: Request

    def record(self, origin: Origin) -> Record:
        rule, request, baselines = self.solution.rule, self.request, self.baseline_rules()
        return Record(
            request=request,
            origin=origin,
            data=self.summary(),
            pick=self.pick(self.method.name, rule),
            baselines=partial(self._picks_of, baselines),
            version=_version,
            sentence=wording.answer,
            warnings=cautions,
            forecast=self.forecast,
            guarantee=self.guarantee,
            by_model=self.by_model,
            picks=self.picks,
            auc=self.auc,
            hull=self.corners,
            robustness=self.robustness,
            statistics=self.statistics,
            binned_scores=self.binned_scores,
        )

    @property
    def method(self) -> Method:
        """What chose the rule."""
        return self.request.method

    def baseline_rules(self) -> dict[str, Rule]:
        return baseline_rules(self.validation, self.solution.rule, self.request.current)

    @lazy
    def within(self) -> WithinLimits:
        """The request's method, or for a plain selector the search that it is measured against."""
        method = self.request.method
        return method if isinstance(method, WithinLimits) else WithinLimits(Limits())

    @lazy
    def solution(self) -> Solution:
        solution = self._solved()
        if solution.growth and self.within.insists:
            shortage = wording.rows_needed(self._rows_needed(solution.growth))
            raise LimitsConflictError(
                self.validation, self.request.conditions, self.within, shortage
            )
        return solution

    def _solved(self) -> Solution:
        space, at, method = self.validation, self.request.conditions, self.request.method
        if not isinstance(method, WithinLimits):
            rule = method.fit(space, at, self.request.metric)
            return Solution(rule, self.within.region(at), rule)
        try:
            return method.solve(space, at)
        except NoRuleError:
            raise LimitsConflictError(space, at, method) from None

    def _rows_needed(self, growth: float | None) -> int | None:
        if growth is None or math.isinf(growth):
            return None
        rows = (
            len(space.sample)
            if isinstance(space := self.validation, ScoreSpace)
            else sum(space.class_sizes or ())
        )
        step: int = 10 ** max(math.floor(math.log10(growth * rows)) - 1, 0)
        return math.ceil(growth * rows / step) * step

    def forecast(self, record: Record) -> Forecast:
        own = self._forecast_of(self.solution)
        savings = {
            name: Saving(0.0, None)
            if other.rule == record.pick.rule
            else self._saving(own, name, other.rule)
            for name, other in record.baselines.items()
        }
        return replace(own, savings=savings)

    def _saving(self, own: Forecast, name: str, rule: Rule) -> Saving:
        space, at = self.validation, own.conditions
        luck = partial(selector_optimism, SELECTORS[DEFAULT_SELECTOR], rule, space, 1)
        other = forecast_of(rule, at, space, self.test, luck if name == YOUDEN else None)
        judged = self.test if self.test and own.basis == "test" else space
        together = cost_correlation(self.solution.rule, rule, judged, at)
        return saving_of(own, other, self.request.volume, together)

    def _forecast_of(self, solution: Solution) -> Forecast:
        space, request, rule = self.validation, self.request, solution.rule
        at, method = request.conditions, request.method
        if isinstance(method, Selector):
            return selector_forecast(method, rule, at, space, self.test, request.metric)
        if not isinstance(method, WithinLimits):  # a given rule: there is no choice to allow for
            found = forecast_of(rule, at, space, self.test)
            return found if found.basis == "test" else replace(found, basis="measured")
        luck = partial(limits_optimism, self.within, solution, space, at)
        return forecast_of(rule, at, space, self.test, luck)

    def guarantee(self, record: Record) -> Guarantee | None:
        if not self.request.limits:
            return None
        found, plain = self.solution, self.solution.as_measured
        promise = Guarantee(found.guaranteed, bool(found.growth), self._rows_needed(found.growth))
        if plain == found.rule:
            return promise
        forecast = self._forecast_of(Solution(plain, replace(found.region, doubt=None), plain))
        return replace(
            promise, as_measured=self.pick(record.pick.selector, plain), forecast=forecast
        )

    def by_model(self, record: Record) -> dict[str, Pick | None]:
        """Each model's best rule within the limits; None where it has none."""
        models = self.validation.models if len(self.validation.models) <= MOST_SEARCHED else ()
        rules = {model: self._best_of(model) for model in models}
        return {
            model: None if rule is None else self.pick(self.within.name, rule)
            for model, rule in rules.items()
        }

    def _best_of(self, model: str) -> Rule | None:
        return self.within.best(
            self.validation, self.solution.region, self.request.conditions, model
        )

    def pick(self, name: str, rule: Rule) -> Pick:
        return Pick.of(name, rule, self.validation, self.request.conditions, self.test)

    def summary(self) -> DataSummary:
        space = self.validation
        found = DataSummary(
            space.models, space.prior, test_prior=self.test.prior if self.test else None
        )
        if not isinstance(space, ScoreSpace):
            return found
        sample = space.sample
        return replace(
            found,
            lower_is_positive=tuple(sorted(sample.lower_is_positive)),
            weighted=sample.weights is not None,
            refitted=sample.refit_growth > 1,
            rows_used=len(sample),
            rows_dropped=sample.rows_dropped,
            clusters=None
            if sample.clusters is None
            else int(np.count_nonzero(np.bincount(sample.clusters))),
        )

    @lazy
    def hull(self) -> Hull:
        """Of the rules that meet the limits."""
        tests = self.solution.region.tests
        return hull_within(self.validation, tests) if tests else self.validation.hull

    def _picks_of(self, rules: dict[str, Rule], _: Record) -> dict[str, Pick]:
        return {name: self.pick(name, rule) for name, rule in rules.items()}

    def picks(self, record: Record) -> dict[str, Pick]:
        return all_picks(self.validation, record.conditions, self.request.metric, test=self.test)

    def auc(self, record: Record) -> dict[str, float | None]:
        curves = self.validation.curves if isinstance(self.validation, ScoreSpace) else {}
        return {model: curves[model].auc if curves else None for model in record.data.models}

    def corners(self, _: Record) -> list[tuple[float, float]]:
        return list(zip(*(rates.tolist() for rates in self.validation.hull.corners), strict=True))

    def robustness(self, record: Record) -> Robustness:
        return robustness_of(
            self.validation, record.pick, self.within, self.solution.region, self.hull
        )

    def statistics(self, record: Record) -> Statistics:
        measured, tested = (
            Counts.of(space, record.pick.rule) if space and space.class_sizes else None
            for space in (self.validation, self.test)
        )
        return Statistics(measured, test_evidence=tested)

    def binned_scores(self, record: Record) -> BinnedScores | None:
        """Of the score that the rule reads, or else of the model with the highest AUC."""
        space, rule = self.validation, record.pick.rule
        if not isinstance(space, ScoreSpace):
            return None
        if isinstance(rule, ScoreRule):
            return BinnedScores.of(space.curve_of(rule), rule.model, rule.threshold)
        if isinstance(rule, SavingRule):
            curve = space.curves[rule.model] if rule.model else space.blend_curve(rule.blend)
            return BinnedScores.of(curve, rule.model)
        best = max((space.curves[m] for m in rule.models or space.models), key=lambda c: c.auc)
        return BinnedScores.of(best, best.model)


def _version(_: Record) -> str:
    from importlib.metadata import version

    return version("rocviz")
