"""The one path from a decision and new rows to a check, for page, command and library."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from rocviz.core.checking.causes import Reference
from rocviz.core.checking.estimates import Expectation
from rocviz.core.checking.findings import DEFAULT_TOLERANCE, Standard
from rocviz.core.checking.result import check_rows
from rocviz.core.checking.rows import NewRows
from rocviz.core.errors import InputError
from rocviz.core.methods.limited import WithinLimits
from rocviz.core.numbers import percent
from rocviz.core.rules.base import Data, ScoreRule
from rocviz.core.rules.threshold import ThresholdRule
from rocviz.decision.exports import CHECK_EXPORTS, export_suffix, write_file
from rocviz.decision.values import read_share
from rocviz.inputs.cells import counted
from rocviz.record.check import CheckRecord, check_to_dict
from rocviz.record.record import Record
from rocviz.report.check import sections, wording
from rocviz.report.terminal import account_text

if TYPE_CHECKING:
    import plotly.graph_objects as go


class Check(CheckRecord):
    """Whether a decision's rule still works on new rows. `Decision.check` makes one.

    Attributes
    ----------
    passed : bool
    sentence : str
        The verdict in words. `reasons` say what moved, and what to do.
    overall : Findings
        The `tpr`, `fpr`, `flag_rate` and so on of all rows, with `counts` and `intervals`.
    limits : list
        Each limit, with its `status`: "held", "broken" or "unclear".
    groups : dict of Findings
        By period or group.
    cause : Cause
        Its `kind` is "prior", "scores" or None. `retuning.rule` is a new rule, if one would do.
    """

    @property
    def sentence(self) -> str:
        return wording.verdict(self)

    @property
    def reasons(self) -> list[str]:
        return wording.reasons(self)

    def to_dict(self) -> Data:
        words = {"sentence": self.sentence, "reasons": self.reasons}
        return (
            {"passed": self.passed}
            | words
            | {"warnings": wording.cautions(self)}
            | check_to_dict(self)
        )

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)

    def to_text(self, width: int | None = None) -> str:
        opening = [self.sentence, " ".join(self.reasons)]
        return account_text(opening, wording.cautions(self), sections.sections(self), width)

    def figure(self) -> "go.Figure":
        """Each period or group, or else all rows together, against the forecast."""
        from rocviz.figures.check import check_figure

        return check_figure(
            self, {name: sections.TITLES[name] for name in sections.shown_by_group(self)}
        )

    def to_html(self) -> str:
        """A report in one file, which needs no network."""
        from rocviz.report.check.html import check_html

        return check_html(self, self.figure())

    def save(self, path: str | PathLike[str]) -> None:
        """Write the report (.html) or the figures (.json)."""
        is_report = export_suffix(Path(path), CHECK_EXPORTS) == ".html"
        content = (self.to_html() if is_report else self.to_json() + "\n").encode()
        write_file(Path(path), lambda file: file.write(content))

    def __bool__(self) -> bool:
        """So that `assert decision.check(...)` cannot pass by mistake."""
        return self.passed

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Check: {self.sentence}>"


def run_check(
    decision: Record,
    new: NewRows,
    *,
    prior: float | str | None = None,
    tolerance: float | str | None = None,
    source: str | None = None,
    notes: Sequence[str] = (),
) -> Check:
    request, rule, counts = decision.request, decision.pick.rule, decision.statistics.evidence
    bins, ranking = decision.binned_scores, rule if isinstance(rule, ScoreRule) else None
    if ranking is None and bins and bins.model and bins.model in rule.models:
        is_lower = bins.model in decision.data.lower_is_positive
        ranking = ThresholdRule(bins.model, "<=" if is_lower else ">=", 0.0)
    sizes = (counts.negatives.size, counts.positives.size) if counts else None
    reference = Reference(rule, ranking, bins if ranking else None, sizes)
    method = WithinLimits(
        request.limits, replace(request.ranges, prior=None), request.aim, request.confidence
    )
    standard = standard_for(decision, prior, tolerance)
    result = check_rows(new, standard, reference, method)
    overall, told = result.overall, list(notes)
    if overall.labelled and (lacking := overall.rows - sum(overall.counts)):
        told.append(
            f"No label in {counted(int(lacking), 'row')}, which count for the flag rate only."
        )
    if standard.prior is not None:
        told.append(f"The share of positives in use is taken to be {percent(standard.prior, 3)}.")
    return Check(**vars(result), decision=decision, source=source, notes=tuple(told))


def standard_for(
    decision: Record, prior: float | str | None = None, tolerance: float | str | None = None
) -> Standard:
    request = decision.request
    slack = DEFAULT_TOLERANCE if tolerance is None else read_share(tolerance, "tolerance")
    if not 0 <= slack < math.inf:
        raise InputError(
            f"The tolerance is {slack:g}. Use a share of the forecast, such as 0.1 or 10%."
        )
    given = (
        None if prior is None else replace(decision.conditions, prior=read_share(prior, "prior"))
    )
    return Standard(
        Expectation(decision.forecast, _prior_size(decision) if request.prior_assumed else None),
        request.limits,
        request.aim == "cost" and request.costs_given,
        slack,
        given.prior if given else None,
    )


def _prior_size(decision: Record) -> float | None:
    """What the validation rows were worth for their own share of positives, at the least."""
    if (counts := decision.statistics.evidence) is None:
        return None
    prior, sizes = decision.conditions.prior, (counts.negatives.size, counts.positives.size)
    size = 1 / (prior * (1 - prior) * sum(1 / each for each in sizes))
    return min(size, decision.data.clusters or math.inf)
