"""The data behind a fresh decision, and each part of its record that is worked out on first use."""

from dataclasses import dataclass

from rocviz.core.lazy import lazy
from rocviz.core.methods.picks import Pick, all_picks
from rocviz.core.roc.binned import BinnedScores
from rocviz.core.roc.hull import Hull
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.core.rules.base import Rule, ScoreRule
from rocviz.core.stats.counts import Counts
from rocviz.decision.robustness import allowed_hull, robustness_of
from rocviz.record.record import DataSummary, Record, Robustness
from rocviz.record.request import Request
from rocviz.record.statistics import Statistics


@dataclass(frozen=True, eq=False)
class Rows:
    validation: RocSpace
    test: RocSpace | None
    request: Request

    def pick(self, name: str, rule: Rule) -> Pick:
        return Pick.of(name, rule, self.validation, self.request.conditions, self.test)

    def summary(self) -> DataSummary:
        space = self.validation
        if not isinstance(space, ScoreSpace):
            return DataSummary(space.models, space.prior)
        sample, lower = space.sample, tuple(sorted(space.sample.lower_is_positive))
        weighted = sample.weights is not None
        return DataSummary(
            space.models, space.prior, lower, weighted, len(sample), sample.rows_dropped
        )

    @lazy
    def hull(self) -> Hull:
        """Of the rules that meet the limits."""
        return allowed_hull(self.validation, self.request)

    def picks(self, record: Record) -> dict[str, Pick]:
        return all_picks(self.validation, record.conditions, self.request.metric, test=self.test)

    def auc(self, record: Record) -> dict[str, float | None]:
        curves = self.validation.curves if isinstance(self.validation, ScoreSpace) else {}
        return {model: curves[model].auc if curves else None for model in record.data.models}

    def corners(self, _: Record) -> list[tuple[float, float]]:
        return list(zip(*(rates.tolist() for rates in self.validation.hull.corners), strict=True))

    def robustness(self, record: Record) -> Robustness:
        return robustness_of(self.validation, self.request, record.pick, self.hull)

    def statistics(self, record: Record) -> Statistics:
        space = self.validation
        return Statistics(space.class_sizes and Counts.of(space, record.pick.rule))

    def binned_scores(self, record: Record) -> BinnedScores | None:
        """Of the score that the rule reads, or else of the model with the highest AUC."""
        space, rule = self.validation, record.pick.rule
        if not isinstance(space, ScoreSpace):
            return None
        if isinstance(rule, ScoreRule):
            return BinnedScores.of(space.curve_of(rule), rule.model, rule.threshold)
        best = max(space.curves.values(), key=lambda curve: curve.auc)
        return BinnedScores.of(best, best.model)
