"""The selection paper's claims, each judged on a run's results."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from rocviz.core.conditions import METRICS, Metric
from rocviz.core.methods.selectors import SELECTORS
from rocviz.core.numbers import significant
from rocviz.core.phrases import listed
from rocviz.core.stats.holm import holm
from rocviz.learning.label_shift import SHIFTS
from rocviz.learning.split import Split
from rocviz.study.jobs.store import Run
from rocviz.study.selection.evidence import Evidence, Lacking, dataset_means, require, with_excess
from rocviz.study.selection.paper import TRAITS
from rocviz.study.selection.picks import RATIO_AS_PRIOR, ROCCH
from rocviz.study.selection.study import SelectionStudy
from rocviz.study.selection.summary import LEVEL

Verdict = Literal["holds", "in part", "fails", "not tested"]

EXPECTED, NORMALIZED = "exp-cost-min", "norm-cost-min"
MATCHING: dict[Metric, str] = {"expected": EXPECTED, "normalized": NORMALIZED}
BLIND = ("accuracy-max", "f1-max")
"""The selectors that are told nothing of the conditions."""
MARGIN = 1.25
"""One mean is clearly above another if it is more than this many times as large."""
_TIE = 1e-12


@dataclass(frozen=True)
class Claim:
    """`test` says when it holds. `view` and `figure` say where the Study page shows the rows."""

    statement: str
    test: str
    judge: Callable[[Evidence], tuple[Verdict, str]]
    view: str = "figures"
    figure: int | None = None
    in_paper: bool = True


class Finding(NamedTuple):
    claim: Claim
    verdict: Verdict
    measured: str
    run: Run[SelectionStudy]


def _verdict(*parts: object) -> Verdict:
    return "holds" if all(parts) else "in part" if any(parts) else "fails"


def _numbers(values: Iterable[float], digits: int = 2) -> str:
    return listed([f"{value:.{digits}f}" for value in values])


def _levels(values: Iterable[float]) -> str:
    return listed([f"{value:g}" for value in values])


def _rocch_does_badly(evidence: Evidence) -> tuple[Verdict, str]:
    rows = evidence.rows("expected", (ROCCH, EXPECTED))
    rocch, rival = dataset_means(rows, "regret").mean()[[ROCCH, EXPECTED]]
    cases = rows.groupby(["dataset", "repeat", "prior_ratio", "cost_fn"])["regret"]
    same = (cases.max() - cases.min() <= _TIE).mean()
    measured = (
        f"The two cost the same in {same:.0%} of cases. Mean regret in expected cost is "
        f"{significant(rocch)} for ROCCH and {significant(rival)} for Exp-Cost-Min."
    )
    if NORMALIZED in evidence.study.selectors:
        regrets = dataset_means(evidence.rows("normalized", (ROCCH, NORMALIZED)), "regret").mean()
        if regrets[NORMALIZED] < regrets[ROCCH]:
            measured += (
                " In normalized cost, which ignores the prior, Norm-Cost-Min does beat ROCCH."
            )
    return _verdict(rocch > rival + _TIE), measured


def _worst_when_common(evidence: Evidence) -> tuple[Verdict, str]:
    def costs(selector: str) -> "pd.Series[float]":
        rows = evidence.at_equal_costs(evidence.rows("normalized", [selector]))
        return dataset_means(rows, "cost", "prior_ratio").mean()

    rocch = costs(ROCCH)
    common = rocch.index > 1
    require(common.any() and not common.all(), "a prior ratio above 1, and one that is not")
    measured = (
        f"With positives {_levels(rocch.index)} times as common as in training, its normalized "
        f"cost is {_numbers(rocch)}."
    )
    if RATIO_AS_PRIOR in evidence.study.selectors:
        measured += f" With that ratio in place of the prior: {_numbers(costs(RATIO_AS_PRIOR))}."
    return _verdict(rocch[common].mean() > MARGIN * rocch[~common].mean()), measured


def _cheapest_is_elsewhere(evidence: Evidence) -> tuple[Verdict, str]:
    shares = [(evidence.rows(metric, [ROCCH])["distance"] == 0).mean() for metric in METRICS]
    return _verdict(*(share < 0.5 for share in shares)), (
        f"ROCCH's corner is the oracle's in {shares[0]:.1%} of cases in expected cost, and "
        f"{shares[1]:.1%} in normalized cost."
    )


def _matching_metric_wins(evidence: Evidence, simulated: bool = False) -> tuple[Verdict, str]:
    wins, sentences = [], []
    for metric, matching in MATCHING.items():
        regrets = dataset_means(evidence.rows(metric, simulated=simulated), "regret").mean()
        is_best = regrets <= regrets.min() + _TIE
        wins.append(is_best[matching])
        best = listed([SELECTORS[name].title for name in regrets.index[is_best]])
        sentences.append(f"{best} in {metric} cost ({significant(regrets.min())})")
    return _verdict(
        *wins
    ), f"Of the paper's five, the least regret goes to {', and to '.join(sentences)}."


def _best_almost_everywhere(evidence: Evidence) -> tuple[Verdict, str]:
    costs = dataset_means(evidence.at_equal_costs(evidence.rows("normalized")), "cost")
    require(len(costs) > 1, "several data sets")
    wins = (costs[NORMALIZED] <= costs.min(axis="columns") + _TIE).sum()
    on_average = costs[NORMALIZED].mean() <= costs.mean().min() + _TIE
    return _verdict(6 * wins >= 5 * len(costs), on_average), (
        f"At equal costs it is the best of the five on {wins} of {len(costs)} data sets, and "
        f"{'is' if on_average else 'is not'} the best on average."
    )


def _blind_selectors_suffer(evidence: Evidence) -> tuple[Verdict, str]:
    rows = with_excess(evidence.rows("normalized", (*BLIND, NORMALIZED)))
    rows, skewed = rows[rows["prior_ratio"] == 1], max(evidence.study.costs_fn)
    require(len(rows) and skewed > 1, "a prior ratio of 1, and an FN cost above 1")
    before = dataset_means(evidence.at_equal_costs(rows), "excess").mean()
    after = dataset_means(rows[rows["cost_fn"] == skewed], "excess").mean()
    return _verdict(*(after[name] > max(before[name], after[NORMALIZED]) for name in BLIND)), (
        f"As a miss goes from costing 1 to {skewed:g}, their normalized cost above the "
        "oracle's goes from "
        f"{_numbers(before[[*BLIND]], 3)} to {_numbers(after[[*BLIND]], 3)}. Norm-Cost-Min's is "
        f"then {after[NORMALIZED]:.3f}."
    )


def _costly_picks_are_far(evidence: Evidence) -> tuple[Verdict, str]:
    ranks = with_excess(evidence.rows("normalized"))[["distance", "excess"]].rank()
    require(ranks.nunique().min() > 1, "picks that differ")
    correlation = ranks["distance"].corr(ranks["excess"])
    return _verdict(correlation >= 0.5), (
        f"Distance and normalized cost above the oracle's have a rank correlation of "
        f"{correlation:.2f}."
    )


def _clear(lines: pd.DataFrame) -> pd.DataFrame:
    return lines[holm(lines["p_value"].to_numpy()) < LEVEL]


def _no_covariate_trend(evidence: Evidence) -> tuple[Verdict, str]:
    lines = [evidence.trend_lines(number) for number in (9, 14)]
    clear = [_clear(each) for each in lines]
    measured = (
        f"A clear trend shows in {len(clear[0])} of {len(lines[0])} panels in normalized cost, "
        f"and {len(clear[1])} of {len(lines[1])} in expected cost"
    )
    if measures := list(pd.concat(clear)["measure"].unique()):
        measured += f", with {listed(measures)}"
    return _verdict(*(each.empty for each in clear)), measured + "."


def _direction_turns(evidence: Evidence) -> tuple[Verdict, str]:
    lines = evidence.trend_lines(15)
    lines = lines[lines["measure"] != TRAITS["balance"]]
    should_rise, rises = lines["prior_ratio"] >= 1, lines["slope"] > 0
    require(should_rise.nunique() == 2, "a prior ratio below 1, and one that is not")
    agree = rises == should_rise
    return _verdict(agree.all(), agree.mean() > 0.5), (
        f"The fitted line falls in {(~rises).sum()} of {len(lines)} panels; "
        f"p is under {LEVEL} for {(lines['p_value'] < LEVEL).sum() or 'none'} of them."
    )


def _simulated_sets_agree(evidence: Evidence) -> tuple[Verdict, str]:
    verdict, measured = _matching_metric_wins(evidence, simulated=True)
    try:
        lines = evidence.trend_lines(18)
    except Lacking:
        return verdict, measured
    clear = _clear(lines)
    measured += f" Covariate shift shows a clear trend in {len(clear)} of {len(lines)} panels."
    return ("in part" if verdict == "holds" and len(clear) else verdict), measured


def _shift_matters_little(evidence: Evidence) -> tuple[Verdict, str]:
    require(len(evidence.study.shifts) > 1, "both kinds of label shift")
    rows = evidence.rocch_rows(split=evidence.split)
    regrets = dataset_means(rows[rows["prior_ratio"] != 1], "regret", "shift").dropna().mean()
    require(regrets.count() > 1, "shifted test sets of both kinds")
    each = [f"{significant(regrets[name])} under {SHIFTS[name].title}" for name in regrets.index]
    return _verdict(regrets.max() <= MARGIN * regrets.min()), (
        f"Where the prior is shifted, ROCCH's regret in expected cost is {listed(each)}."
    )


def _less_training_costs_more(evidence: Evidence) -> tuple[Verdict, str]:
    validation = Split.parse(evidence.split).validation
    splits = {name: Split.parse(name) for name in evidence.study.splits}
    shares = {name: split.train for name, split in splits.items() if split.validation == validation}
    require(len(shares) > 1, "splits with the same validation share")
    rows = evidence.rocch_rows(shift=evidence.shift)
    rows = rows.assign(share=rows["split"].astype(str).map(shares))
    costs = dataset_means(rows, "cost", "share").dropna()
    require(len(costs) and len(costs.columns) > 1, "more results")
    above = (costs.iloc[:, 0] > costs.iloc[:, -1]).sum()
    return _verdict(*(np.diff(costs.mean()) < 0)), (
        f"With {listed([f'{share:g}%' for share in costs.columns])} of the rows for training, "
        f"ROCCH's expected cost is {_numbers(costs.mean(), 3)}. The first is above the last on "
        f"{above} of {len(costs)} data sets."
    )


def _survives_mismatch(evidence: Evidence) -> tuple[Verdict, str]:
    blind = dataset_means(evidence.rows("expected", BLIND), "regret").mean()
    regrets = dataset_means(evidence.mismatch(ROCCH), "regret", "mismatch").mean()
    return _verdict(*(regrets < blind.min())), (
        f"Told {_levels(regrets.index)} times the true slope, its regret in expected cost is "
        f"{_numbers(regrets, 3)}. {SELECTORS[str(blind.idxmin())].title}, which is told nothing, "
        f"has {blind.min():.3f}."
    )


CLAIMS = (
    Claim(
        "ROCCH does badly, and Exp-Cost-Min does better",
        "Exp-Cost-Min must have the lower mean regret.",
        _rocch_does_badly,
        "rocch",
    ),
    Claim(
        "ROCCH is worst when positives become more common",
        "At equal costs, its mean cost at ratios above 1 must be a quarter above that at the rest.",
        _worst_when_common,
        "rocch",
    ),
    Claim(
        "The cheapest rule is mostly not where the line touches the hull",
        "ROCCH's corner must be the oracle's in under half the cases, in each metric.",
        _cheapest_is_elsewhere,
        figure=7,
    ),
    Claim(
        "It is best to select by the metric that will judge you",
        "None of the paper's five selectors may have less regret than Exp-Cost-Min in expected "
        "cost, or than Norm-Cost-Min in normalized cost.",
        _matching_metric_wins,
        "summary",
    ),
    Claim(
        "In normalized cost, Norm-Cost-Min is best on almost all data sets",
        "It must be the best on average, and on five data sets in six.",
        _best_almost_everywhere,
        figure=2,
    ),
    Claim(
        "Accuracy-Max and F1-Max suffer under skewed costs",
        "At ratio 1, each one's cost above the oracle's must rise, and end above Norm-Cost-Min's.",
        _blind_selectors_suffer,
        figure=3,
    ),
    Claim(
        "Costly picks lie far from the oracle",
        "The rank correlation, over all picks of the paper's five selectors, must be 0.5 or more.",
        _costly_picks_are_far,
        figure=7,
    ),
    Claim(
        "Covariate shift shows no clear trend",
        f"At equal costs, no line of Figure 9 or 14 may have p under {LEVEL} after Holm's "
        "correction. A trend need not be a cause: small data sets may raise both the distances "
        "and the cost.",
        _no_covariate_trend,
        figure=14,
    ),
    Claim(
        "Error falls with more rows and features if positives get rarer, and otherwise rises",
        "Figure 15's lines for rows and features must all slope that way; most is in part.",
        _direction_turns,
        figure=15,
    ),
    Claim(
        "The simulated sets show the same trends",
        "There too, it must be best to select by the metric that will judge you. If covariate "
        "shift is measured, no line of Figure 18 may show a clear trend.",
        _simulated_sets_agree,
        figure=16,
    ),
    Claim(
        "The kind of label shift matters little",
        "Neither of ROCCH's two mean regrets may be a quarter above the other.",
        _shift_matters_little,
        "summary",
    ),
    Claim(
        "Smaller training sets cost more",
        "With the validation share fixed, ROCCH's mean cost must fall at each step.",
        _less_training_costs_more,
        figure=10,
    ),
    Claim(
        "Left open by the paper: ROCCH keeps its lead if the conditions are guessed wrongly",
        "At each wrong slope, it must have less regret than Accuracy-Max and F1-Max.",
        _survives_mismatch,
        "mismatch",
        in_paper=False,
    ),
)


def judge(runs: Sequence[Run[SelectionStudy]]) -> list[Finding]:
    """Each claim, on the first of `runs` that can test it."""
    sources = [Evidence(run) for run in runs]
    return [_finding(claim, sources) for claim in CLAIMS]


def _finding(claim: Claim, sources: Sequence[Evidence]) -> Finding:
    needs = []
    for evidence in sources:
        try:
            return Finding(claim, *claim.judge(evidence), evidence.run)
        except Lacking as lacking:
            needs.append(lacking)
    return Finding(claim, "not tested", f"This needs {needs[0]}.", sources[0].run)
