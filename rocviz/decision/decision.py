"""A decision: a record, and all that can be done with it."""

import io
import json
from collections.abc import Callable
from copy import copy, deepcopy
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from rocviz.core.arrays import Bools
from rocviz.core.case_costs import Cost
from rocviz.core.errors import InputError
from rocviz.core.roc.spaces import with_rows
from rocviz.core.rules.base import Data
from rocviz.core.rules.saving import SavingRule
from rocviz.decision.cost_arrays import new_costs
from rocviz.decision.costed_rows import rows_of
from rocviz.decision.curves import curves_table
from rocviz.decision.exports import export_suffix, write_file
from rocviz.decision.options import Options, request_from
from rocviz.decision.rows import Rows
from rocviz.inputs.arrays import Scores, scores_from
from rocviz.record.record import Record
from rocviz.record.writing import record_to_dict
from rocviz.report.code import python_code, sql_code
from rocviz.report.manager import ReportOptions, Vocabulary
from rocviz.report.sections import EFFECT, REACH
from rocviz.report.terminal import decision_text

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

    from rocviz.decision.checking import Check
_MOST_CURVES = 30
"""More would take the report past 1 MB."""


class Decision(Record):
    """A rule to deploy, with what it will do and how far it holds. It never changes.

    `rocviz.select` makes one, and `rocviz.load` opens a saved one, which has no rows.

    Attributes
    ----------
    sentence : str
        The answer in words. `warnings` lists what to know before trusting it.
    forecast : Forecast
        What to expect on new cases: rates, cost and savings, with `intervals`.
    guarantee : Guarantee or None
        With limits, whether they are `guaranteed`, and the rule `as_measured`.
    by_model : dict of Pick
        Each model's best rule within the limits.
    pick : Pick
        The rule (`kind`, `model`, `operator`, `threshold`) and its measured results (`fpr`,
        `tpr`, `expected_cost`, `ppv`, `npv`), with the same in `pick.test` for test data.
    picks : dict of Pick
        Every selector's pick, and with test data the oracle's.
    baselines : dict of Pick
        "flag-nobody", "flag-everybody", "youden", and "current" if there is a rule in use.
    robustness : Robustness
        The near-best `band`, the `reach`, the `binding` limits, the `hybrid`, and the `stretch`.
    statistics : Statistics
        Error bars and the prior estimate.

    Examples
    --------
    >>> import rocviz
    >>> decision = rocviz.select([1, 1, 0, 0], {"lr": [0.9, 0.6, 0.4, 0.1]}, prior=0.1)
    >>> decision.predict({"lr": [0.7, 0.2]}).tolist()
    [True, False]
    """

    rows: Rows | None
    stored: Data | None

    def __init__(
        self, record: Record, rows: Rows | None = None, stored: Data | None = None
    ) -> None:
        """A fresh decision has its `rows`, and a loaded one what its file `stored`."""
        vars(self).update(vars(record), rows=rows, stored=stored)

    def rows_for(self, task: str) -> Rows:
        """The data that the decision was made on."""
        if self.rows is None:
            raise InputError(
                f"{task} needs the validation rows, which a saved decision does not hold. "
                "Run `select` on the data again."
            )
        return self.rows

    def under(self, **options: Unpack[Options]) -> "Decision":
        """A new decision with these options changed. Nothing is sorted or fitted again.

        An option set to None goes back to its default, but for `confidence`. What `compare`,
        `bootstrap` and `unlabelled` added is not carried over.

        Examples
        --------
        >>> import rocviz
        >>> decision = rocviz.select([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.1], prior=0.1)
        >>> decision.pick.threshold, decision.under(prior=0.9).pick.threshold
        (0.8, 0.2)
        """
        rows = self.rows_for("A change of conditions")
        request = request_from({**self.request.options, **options}, rows.validation.prior)
        rows = rows_of(rows.validation, rows.test, request)
        return Decision(rows.record(self.origin), rows)

    def with_statistics(self, **parts: Any) -> Self:
        """A copy with finished results, named as in `Statistics`, for its record and report."""
        other = copy(self)
        vars(other)["statistics"] = replace(self.statistics, **parts)
        return other

    def predict(self, scores: Scores, **costs: Cost | ArrayLike) -> Bools:
        """Which new cases to flag.

        Parameters
        ----------
        scores : mapping, DataFrame or array
            As given to `select`. Only the models that the rule reads are needed.
        cost_fn, cost_fp, cost_tp, cost_tn : array, optional
            The new cases' values of each cost that differs by case, unless `scores` holds them.

        Returns
        -------
        ndarray of bool

        Raises
        ------
        InputError
            If one of those scores is missing.
        """
        rule = self.pick.rule
        columns, rows = scores_from(
            scores,
            rule.models,
            proba_column=self.origin.proba_column,
            conversions=self.origin.conversions,
        )
        columns |= new_costs(self, scores, costs, rows)
        for model, values in columns.items():
            if len(gaps := np.flatnonzero(np.isnan(values))):
                raise InputError(
                    f"{model!r} has no value for {len(gaps):,} of {rows:,} cases, the first at "
                    f"position {gaps[0]}. Fill in those values, or leave those cases out."
                )
        return rule.flags(columns, rows)

    def check(
        self,
        labels: ArrayLike | None = None,
        scores: Scores | None = None,
        *,
        by: ArrayLike | None = None,
        prior: float | str | None = None,
        tolerance: float | str | None = None,
        positive: object = None,
        weights: ArrayLike | None = None,
        clusters: ArrayLike | None = None,
        dates: str | None = None,
        **costs: ArrayLike,
    ) -> "Check":
        """Whether the rule still does on new rows what was forecast, and if not, why.

        Parameters
        ----------
        labels : list, array or Series, optional
            The new rows' true classes. Some may be missing; None is for no labels at all.
        scores : mapping, DataFrame or array
            As for `predict`. Rows without a score are left out.
        by : list, array or Series, optional
            What to split by. Dates make periods, which can fail a check, while other groups
            are only reported. Numbers are grouped by quantile.
        prior : share, optional
            The share of positives in use, if it is not the rows' own.
        tolerance : share, optional
            How much of its forecast a figure may be off by. A tenth by default.
        positive, weights, clusters : optional
            As for `select`. The positive label is the decision's by default.
        dates : "day-first" or "month-first", optional
            How to read text such as 01/02/2026, if the rows leave it open.
        cost_fn, cost_fp, cost_tp, cost_tn : list, array or Series, optional
            The new rows' values, for a cost that differs by case.

        Returns
        -------
        Check

        Examples
        --------
        >>> import rocviz
        >>> labels, scores = [1, 0] * 100, [0.9, 0.1] * 100
        >>> decision = rocviz.select(labels, scores)
        >>> decision.check(labels, scores).passed, decision.check(labels, scores[::-1]).passed
        (True, False)
        """
        from rocviz.decision.checking import run_check
        from rocviz.decision.new_rows import rows_from

        if scores is None:
            raise InputError(
                "The scores are missing. Call check(labels, scores), or check(None, scores)."
            )
        beside = {"weights": weights, "clusters": clusters, "by": by}
        new, notes = rows_from(self, labels, scores, costs, positive, dates, **beside)
        return run_check(self, new, prior=prior, tolerance=tolerance, notes=notes)

    def curves(self, thresholds: ArrayLike | None = None) -> "pd.DataFrame":
        """Each model's thresholds, as measured on the validation rows at the stated conditions.

        Parameters
        ----------
        thresholds : array of float, optional
            By default each model's distinct scores, strictest first.

        Returns
        -------
        DataFrame
            `model`, `operator`, `threshold`, `fpr`, `tpr`, `ppv`, `npv`, `flag_rate`,
            `expected_cost` and `net_benefit`. The last is the decision curve: it takes the
            threshold as the threshold probability, and is NaN unless the scores are probabilities.

        Examples
        --------
        >>> import rocviz
        >>> decision = rocviz.select([1, 0, 1, 0], {"lr": [0.9, 0.6, 0.4, 0.1]})
        >>> decision.curves([0.2]).net_benefit.tolist()
        [0.4375]
        """
        return curves_table(self.rows_for("A curve").validation, self.conditions, thresholds)

    def figure(self, *, log_fpr: bool | None = None) -> "go.Figure":
        """The rule in ROC space, or over score and amount if it goes by each case's costs.

        The FPR axis is logarithmic by default if the FPR is tiny.
        """
        from rocviz.figures.boundary import boundary_figure
        from rocviz.figures.decision import decision_figure

        if isinstance(rule := self.pick.rule, SavingRule):
            return boundary_figure(
                rule, with_rows(self.rows_for("A figure").validation, "It").sample
            )
        return decision_figure(self.rows_for("A figure").validation, self, log_fpr=log_fpr)

    def map_figure(self) -> "go.Figure":
        """Prior against cost ratio, coloured by the winning model."""
        from rocviz.figures.style import space_colours
        from rocviz.figures.winners import winners_figure

        if self.conditions.per_case:
            raise InputError(
                "There is no map, since no one cost ratio stands for costs that differ by case."
            )
        rows, band = self.rows_for("The map of winners"), self.robustness.band
        models = tuple(space_colours(rows.validation))
        return winners_figure(rows.hull, models, self.conditions, self.request.ranges, band)

    def to_dict(self) -> Data:
        """The decision record."""
        return record_to_dict(self) if self.stored is None else deepcopy(self.stored)

    def to_json(self) -> str:
        """The decision record as strict JSON, which `rocviz.load` and `rocviz apply` read."""
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)

    def to_python(self) -> str:
        """The rule as a function `flag(scores)` that needs NumPy only."""
        return python_code(self.pick.rule, self.origin.conversions)

    def to_sql(self, dialect: str | None = None) -> str:
        """The rule as a SQL `CASE` expression: 1, 0, or NULL for a missing score.

        `dialect` is "postgres", "mysql", "duckdb" or "sqlite". Without one, the expression is
        right in each of those, or stops there with an error.
        """
        return sql_code(self.pick.rule, self.origin.conversions, dialect)

    def to_html(
        self,
        *,
        title: str | None = None,
        currency: str | None = None,
        positive_name: str | None = None,
    ) -> str:
        """A report in one file: a page for a manager, the live view, and the statistics.

        Parameters
        ----------
        title : str, optional
        currency : str, optional
            The costs' unit, such as "$" or "EUR".
        positive_name : str, optional
            What a positive is, such as "fraud".

        Examples
        --------
        >>> import rocviz
        >>> decision = rocviz.select([1, 1, 0, 0], [0.9, 0.6, 0.4, 0.1], prior=0.1, cost_fn=50)
        >>> "fraud cases caught" in decision.to_html(currency="$", positive_name="fraud")
        True
        """
        from rocviz.report.html import report_html

        words = Vocabulary(title, currency, positive_name)
        return report_html(self, words, self._live_view(), self._report_figures())

    def to_bytes(
        self, suffix: str, *, dialect: str | None = None, **report: Unpack[ReportOptions]
    ) -> bytes:
        """What `save` writes to a file that ends in `suffix`."""
        self._writer(suffix, dialect, report)(buffer := io.BytesIO())
        return buffer.getvalue()

    def save(
        self,
        path: str | PathLike[str],
        *,
        dialect: str | None = None,
        **report: Unpack[ReportOptions],
    ) -> None:
        """Write the record (.json), code (.py, .sql), report (.html) or every threshold (.csv).

        A report takes the keywords of `to_html`.
        """
        write_file(Path(path), self._writer(export_suffix(Path(path)), dialect, report))

    def _writer(
        self, suffix: str, dialect: str | None, report: ReportOptions
    ) -> Callable[[BinaryIO], object]:
        """An export that is refused is refused here, before any file is touched."""
        if suffix == ".csv":
            from rocviz.report.thresholds import write_thresholds

            space = self.rows_for("The table of thresholds").validation
            return partial(write_thresholds, space, self.pick.rule, self.conditions)
        makers: dict[str, Callable[[], str]] = {
            ".json": self.to_json,
            ".html": partial(self.to_html, **report),
            ".py": self.to_python,
            ".sql": partial(self.to_sql, dialect),
        }
        content = (makers[suffix]().rstrip("\n") + "\n").encode()
        return lambda file: file.write(content)

    def _live_view(self) -> Data | None:
        from rocviz.report.live_view import live_view

        rows = self.rows
        return live_view(self, rows.validation, rows.test) if rows else live_view(self, None, None)

    def _report_figures(self) -> dict[str, "go.Figure"]:
        """What the live view does not show: the limits and ranges, and the map of winners."""
        if self.rows is None or isinstance(self.pick.rule, SavingRule):
            return {}
        request, per_case, figures = self.request, self.conditions.per_case, {}
        if (request.limits or request.ranges or per_case) and len(self.data.models) <= _MOST_CURVES:
            figures[EFFECT] = self.figure()
        if request.aim == "cost" and not per_case and len(self.rows.hull.models) <= _MOST_CURVES:
            figures[REACH] = self.map_figure()
        return figures

    def to_text(self, *, details: bool = False) -> str:
        """What the command prints, and with `details` all that `--details` adds."""
        return decision_text(self, details=details)

    def __str__(self) -> str:
        return decision_text(self)

    def __repr__(self) -> str:
        return f"<Decision: {self.sentence}>"

    def _repr_html_(self) -> str:
        from rocviz.report.html import notebook_html

        return notebook_html(self, self._live_view())
