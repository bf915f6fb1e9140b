"""A decision: the one path from models and a request to a rule, for page, command and library."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rocviz.core.arrays import Bools
from rocviz.core.conditions import Conditions
from rocviz.core.errors import InputError
from rocviz.core.methods.picks import Performance, Pick, all_picks
from rocviz.core.roc.spaces import RocSpace, ScoreSpace
from rocviz.decision.baselines import baseline_rules
from rocviz.decision.error_bars import bootstrap_selection, compare_models, pick_evidence
from rocviz.decision.record import record_of
from rocviz.decision.request import Request
from rocviz.decision.robustness import Robustness
from rocviz.decision.statistics import Statistics
from rocviz.report import wording

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from rocviz.inputs.roles.account import Account


@dataclass(frozen=True)
class Origin:
    """Where the scores came from, how they were understood, and what looked wrong in them.

    `proba_column` is the positive class's column in two-column probabilities.
    """

    title: str | None = None
    notes: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    proba_column: int | None = None

    @classmethod
    def of(cls, title: str, account: Account) -> Origin:
        """The origin of a file."""
        return cls(title, (f"{account.summary}.", *account.notes), account.hints)


class Outcome(NamedTuple):
    """What a rule is expected to do to the request's volume of cases."""

    tp: float
    fp: float
    fn: float
    tn: float
    cost: float
    lr_positive: float | None
    lr_negative: float | None


class Decision:
    """A rule to deploy, with what it will do and how far it holds.

    Attributes
    ----------
    pick : Pick
        The rule (`kind`, `model`, `operator`, `threshold`) and its validation results (`fpr`,
        `tpr`, `expected_cost`, `ppv`, `npv`), with the same in `pick.test` for test data.
    picks : dict of Pick
        Every selector's pick, and with test data the oracle's.
    baselines : dict of Pick
        "flag-nobody", "flag-everybody", "youden", and "current" if there is a rule in use.
    robustness : Robustness
        The pick's `reach`, the `binding` limits, the `hybrid`, and the hull's `stretch`.
    statistics : Statistics
        Error bars and the prior estimate.
    """

    def __init__(
        self,
        validation: RocSpace,
        request: Request,
        test: RocSpace | None = None,
        origin: Origin | None = None,
    ) -> None:
        self.validation, self.request, self.test = validation, request, test
        self.origin = origin or Origin()
        rule = request.choose(validation)
        self.pick = Pick.of(request.method, rule, validation, self.conditions, test)
        self.baselines = {
            name: Pick.of(name, baseline, validation, self.conditions, test)
            for name, baseline in baseline_rules(validation, rule, request.current).items()
        }
        self.robustness = Robustness(validation, request, self.pick)

    @cached_property
    def statistics(self) -> Statistics:
        return Statistics(pick_evidence(self.validation, self.pick, self.request.limits))

    @property
    def conditions(self) -> Conditions:
        return self.request.conditions

    @cached_property
    def picks(self) -> dict[str, Pick]:
        return all_picks(self.validation, self.conditions, self.request.metric, test=self.test)

    @property
    def auc(self) -> dict[str, float | None]:
        """Each model's validation AUC. A discrete classifier has none."""
        if not isinstance(self.validation, ScoreSpace):
            return dict.fromkeys(self.validation.models)
        return {model: curve.auc for model, curve in self.validation.curves.items()}

    @property
    def sentence(self) -> str:
        return wording.answer(self)

    @property
    def warnings(self) -> list[str]:
        """What to know before trusting the answer."""
        return wording.warnings(self)

    def outcome(self, point: Performance | None = None) -> Outcome:
        """The pick's confusion matrix, cost and likelihood ratios, or those of another point."""
        point, volume = point or self.pick, self.request.volume
        positives = volume * self.conditions.prior
        negatives = volume * (1 - self.conditions.prior)
        return Outcome(
            tp=positives * point.tpr,
            fp=negatives * point.fpr,
            fn=positives * (1 - point.tpr),
            tn=negatives * (1 - point.fpr),
            cost=volume * point.expected_cost,
            lr_positive=point.tpr / point.fpr if point.fpr else None,
            lr_negative=(1 - point.tpr) / (1 - point.fpr) if point.fpr < 1 else None,
        )

    def saving(self, baseline: Pick | str) -> float:
        """Expected cost saved over the volume, against another pick or a baseline's name."""
        if isinstance(baseline, str):
            if baseline not in self.baselines:
                raise InputError(
                    f"There is no baseline {baseline!r}. Use one of: {', '.join(self.baselines)}."
                )
            baseline = self.baselines[baseline]
        return self.outcome(baseline).cost - self.outcome().cost

    def add_error_bars(
        self,
        *,
        compare: bool = False,
        bootstrap: int | None = None,
        seed: int = 0,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        """Compare the models' AUCs, and repeat the selection on `bootstrap` resamples."""
        if compare:
            self.attach(comparison=compare_models(self.validation))
        if bootstrap is not None:
            report = bootstrap_selection(
                self.validation, self.request, replicates=bootstrap, seed=seed, progress=progress
            )
            self.attach(bootstrap=report)

    def attach(self, **results: Any) -> None:
        """Put finished results, named as in `Statistics`, into the record and the report."""
        self.statistics = replace(self.statistics, **results)

    def predict(self, scores: Any) -> Bools:
        """Which new cases to flag.

        Parameters
        ----------
        scores : mapping, DataFrame or array
            As given to `select`. Only the models that the rule reads are needed.

        Raises
        ------
        InputError
            If one of those scores is missing.
        """
        from rocviz.inputs.arrays import scores_from

        rule = self.pick.rule
        columns, rows = scores_from(scores, rule.models, proba_column=self.origin.proba_column)
        for model, values in columns.items():
            if len(gaps := np.flatnonzero(np.isnan(values))):
                raise InputError(
                    f"{model!r} has no score for {len(gaps):,} of {rows:,} cases, the first at "
                    f"position {gaps[0]}. Fill in those scores, or leave those cases out."
                )
        return rule.flags(columns, rows)

    def figure(self, *, log_fpr: bool | None = None) -> go.Figure:
        """The rule in ROC space. The FPR axis is logarithmic by default if the FPR is tiny."""
        from rocviz.figures.decision import decision_figure

        return decision_figure(
            self.validation,
            self.pick,
            limits=self.request.limits,
            stretch=self.robustness.stretch,
            hybrid=self.robustness.hybrid,
            youden=self.baselines["youden"],
            log_fpr=0 < self.pick.fpr < 0.005 if log_fpr is None else log_fpr,
        )

    def map_figure(self) -> go.Figure:
        """Prior against cost ratio, coloured by the winning model."""
        from rocviz.figures.style import space_colours
        from rocviz.figures.winners import winners_figure

        holds, models = self.robustness, tuple(space_colours(self.validation))
        return winners_figure(holds.hull, models, self.conditions, self.request.ranges, holds.reach)

    def to_dict(self) -> dict[str, Any]:
        """The decision record."""
        return record_of(self)

    def to_json(self) -> str:
        """The decision record as strict JSON, which `rocviz apply` replays."""
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)

    def to_python(self) -> str:
        """The rule as a function `flag(scores)` that needs NumPy only."""
        from rocviz.report.code import python_code

        return python_code(self.pick.rule, self.validation.models)

    def to_sql(self) -> str:
        """The rule as a SQL `CASE` expression: 1, 0, or NULL for a missing score."""
        from rocviz.report.code import sql_code

        return sql_code(self.pick.rule)

    def to_html(self) -> str:
        """A report in one file, with figures, assumptions and a methods paragraph."""
        from rocviz.report.html import report_html

        return report_html(self)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the record (.json), code (.py, .sql), report (.html) or every threshold (.csv)."""
        from rocviz.report.exports import save

        save(self, Path(path))

    def __str__(self) -> str:
        from rocviz.report.terminal import decision_text

        return decision_text(self)

    def __repr__(self) -> str:
        return f"<Decision: {self.sentence}>"

    def _repr_html_(self) -> str:
        from rocviz.report.html import notebook_html

        return notebook_html(self)
