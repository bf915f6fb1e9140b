"""A whole check: all rows together, each group, and the cause of what has changed."""

from dataclasses import dataclass, replace

from rocviz.core.checking.causes import Cause, Reference, cause_of
from rocviz.core.checking.estimates import Estimate, Estimates
from rocviz.core.checking.findings import NO_VALUE, Findings, Gap, Standard, widest_gaps
from rocviz.core.checking.retuning import Retuning, capped, retuned
from rocviz.core.checking.rows import FLAGGED, FP, LABELLED, SPARED, TP, NewRows, Tally
from rocviz.core.methods.limited import WithinLimits
from rocviz.core.rules.base import Rule
from rocviz.core.stats.prevalence import MISFIT


@dataclass(frozen=True, eq=False, repr=False)
class CheckResult:
    """It holds no row.

    Attributes
    ----------
    by, unit : the column that the rows were split by, and for periods "month", "week" and so on.
    failed_periods : their names. The `cause` is `about_periods`, and not about all rows, if
        the latest period is among them or if all rows together hold.
    gaps : the clearest differences between groups that are not periods.
    retuning : a new threshold, where the scores have not moved and one would help.
    within_cap : the threshold that would have kept these rows within a broken cap on flags.
    labels_biased : whether rows with a label are flagged at another rate than those without.
    """

    standard: Standard
    forecast: Estimates
    overall: Findings
    groups: dict[str, Findings]
    by: str | None
    unit: str | None
    failed_periods: list[str]
    about_periods: bool
    gaps: list[Gap]
    cause: Cause
    retuning: Retuning | None
    within_cap: Rule | None
    labels_biased: bool

    @property
    def passed(self) -> bool:
        return self.overall.holds and not self.failed_periods


def check_rows(
    new: NewRows, standard: Standard, reference: Reference, method: WithinLimits
) -> CheckResult:
    """`method` chooses a new threshold, if one is called for."""
    whole = Tally.of(reference.rule, new)
    overall, split = standard.overall(whole), new.groups
    names = [*split.names, NO_VALUE] if split else []
    tallies = {names[place]: tally for place, tally in whole.by_group().items()} if split else {}
    unit = split.unit if split else None
    groups = {
        name: standard.one_of(tally, len(tallies), is_period=bool(unit))
        for name, tally in tallies.items()
    }
    failed = [
        name for name, found in groups.items() if unit and name != NO_VALUE and not found.holds
    ]

    suspect, faults = whole, [overall]
    periods = [name for name in groups if name != NO_VALUE]
    about_periods = bool(failed) and failed != periods and (overall.holds or periods[-1] in failed)
    if about_periods:
        suspect = Tally.together([tallies[name] for name in failed])
        faults = [groups[name] for name in failed]
    cause = cause_of(suspect, standard, reference, {name for f in faults for name in f.worse})
    broken = {finding.limit.name for found in faults for finding in found.broken}

    retuning = None
    if cause.kind != "scores" and cause.prior and 0 < cause.prior.value < 1:
        at = replace(standard.expectation.forecast.conditions, prior=cause.prior.value)
        retuning = retuned(suspect, reference, method, at) if cause.prior_moved or broken else None
    cap = standard.limits.max_flag_rate
    over_cap = "max_flag_rate" in broken and not retuning and standard.prior is None
    return CheckResult(
        replace(standard),  # without the rows that it remembers
        standard.expected(whole),
        overall,
        groups,
        split.title if split else None,
        unit,
        failed,
        about_periods,
        [] if unit else widest_gaps(standard, tallies),
        cause,
        retuning,
        capped(suspect, reference, cap) if cap and over_cap else None,
        _labels_biased(whole),
    )


def _labels_biased(tally: Tally) -> bool:
    shares = tally.share((FP, TP), LABELLED), tally.share((FLAGGED,), (SPARED, FLAGGED))
    if not (shares[0] and shares[1]):
        return False
    return bool(Estimate.of(shares[0], MISFIT).moved_from(Estimate.of(shares[1], MISFIT), 0.1))
