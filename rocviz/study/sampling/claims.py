"""The sampling paper's claims, each judged on one data set's results under deletion."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from rocviz.learning.losses import sign_of
from rocviz.study.sampling.design import (
    BASELINE,
    CORRECTED_LINE,
    DELETION,
    PAPER_LINES,
    WRAPPERS,
    Line,
)
from rocviz.study.sampling.summary import (
    FOLD,
    LINE,
    TIE,
    by_prior,
    chosen_levels,
    crossover,
    mean_curves,
    natural_prior,
)

RARE = 0.08
"""The paper's examples of "very few positives" lie below this prior, and its others above."""


class Finding(NamedTuple):
    holds: bool
    measured: str


class Evidence:
    """One data set's results. `nce` and `auroc` are fold means, by prior and line."""

    def __init__(self, results: pd.DataFrame, paths: pd.DataFrame) -> None:
        self.deleted = results[results["evaluation"] == DELETION]
        self.nce_curves = mean_curves(results, "nce", DELETION)
        self.nce = by_prior(self.nce_curves)
        self.auroc = by_prior(mean_curves(results, "auroc", DELETION))
        self.natural = natural_prior(results)
        self.nearest = min(self.nce.index, key=lambda prior: abs(prior - self.natural))
        factors = chosen_levels(paths).pivot(
            index=[*FOLD, "leaves"], columns="method", values="odds_factor"
        )
        self.log_factors = pd.DataFrame(np.log(factors))


@dataclass(frozen=True)
class Claim:
    """`test` says what is measured, and when the claim holds."""

    statement: str
    test: str
    judge: Callable[[Evidence], Finding]


def _wins(means: pd.DataFrame, measure: str) -> Finding:
    """How often a wrapper beats the baseline with the same leaves."""
    wins = np.array(
        [
            sign_of(measure) * (means[line] - means[Line(BASELINE, line.leaves)]) < -TIE
            for line in WRAPPERS
        ]
    )
    return Finding(bool(6 * wins.sum() >= 5 * wins.size), f"{wins.sum()} of {wins.size}")


def _lower(first: float, second: float) -> Finding:
    digits = next((n for n in range(3, 7) if f"{first:.{n}f}" != f"{second:.{n}f}"), 3)
    return Finding(bool(first < second), f"{first:.{digits}f} vs {second:.{digits}f}")


def _mean(means: pd.DataFrame, *methods: str) -> float:
    return float(means[list(methods)].to_numpy().mean())


def _linear(evidence: Evidence) -> Finding:
    priors, lines = evidence.nce.index.to_numpy(), evidence.nce[list(PAPER_LINES)].to_numpy()
    unexplained = np.polyfit(priors, lines, 1, full=True)[1]
    fit = 1 - np.max(unexplained / np.maximum(len(priors) * lines.var(axis=0), 1e-12))
    return Finding(bool(fit >= 0.95), f"{fit:.3f}")


def _auroc_moves(evidence: Evidence) -> Finding:
    grouped = evidence.deleted.groupby([*FOLD, *LINE], observed=True)["auroc"]
    moved = float((grouped.max() - grouped.min()).mean())
    return Finding(moved >= 0.01, f"{moved:.3f}")


def _samples_harder(evidence: Evidence) -> Finding:
    ranked, losses = (
        np.exp(_mean(evidence.log_factors, *guides)) for guides in (["auroc"], ["nce", "brier"])
    )
    return Finding(bool(ranked > losses), f"{ranked:.2f} vs {losses:.2f}")


def _losses_win_when_rare(evidence: Evidence) -> Finding:
    rare = evidence.nce[evidence.nce.index <= evidence.nearest]
    return _lower(_mean(rare, "nce", "brier"), _mean(rare, "auroc"))


def _crosses_over(evidence: Evidence) -> Finding:
    prior = crossover(evidence.nce_curves)
    return Finding(prior is not None, "none" if prior is None else f"from {prior:.2f}")


def _guide_for_ranking(evidence: Evidence) -> Finding:
    means = evidence.auroc.mean()
    ranked, losses = means["auroc"].max(), means[["nce", "brier"]].max()
    holds = ranked > losses if evidence.natural < RARE else losses > ranked
    return Finding(bool(holds), _lower(ranked, losses).measured)


def _smoothing_gain(means: pd.DataFrame, *methods: str) -> float:
    gains = [
        means[Line(method, "frequency")] - means[Line(method, "laplace")] for method in methods
    ]
    return float(np.mean(gains))


def _laplace_helps(evidence: Evidence) -> Finding:
    loss, rank = _smoothing_gain(evidence.nce, BASELINE), _smoothing_gain(evidence.auroc, BASELINE)
    return Finding(loss > 0 > rank, f"{-loss:+.3f}, {-rank:+.3f}")


def _sampling_replaces_laplace(evidence: Evidence) -> Finding:
    sampled = _smoothing_gain(evidence.nce, "nce", "brier", "auroc")
    plain = _smoothing_gain(evidence.nce, BASELINE)
    return _lower(sampled, plain)._replace(holds=plain > 0 and sampled < plain)


def _losses_agree(evidence: Evidence) -> Finding:
    factors = evidence.log_factors
    return _lower(*((factors["nce"] - factors[other]).abs().mean() for other in ("brier", "auroc")))


def _correction_wins(evidence: Evidence) -> Finding:
    wins = evidence.nce[CORRECTED_LINE] < evidence.nce[list(WRAPPERS)].min(axis=1)
    return Finding(bool(wins.mean() > 0.5), f"{wins.sum()} of {len(wins)}")


CLAIMS = (
    Claim(
        "Wrappers almost always lower the loss",
        "Wrappers with a lower NCE than the baseline with the same leaves, over all priors. Five "
        "in six must.",
        lambda evidence: _wins(evidence.nce, "nce"),
    ),
    Claim(
        "They do so at the natural prior",
        "The same, at the measured prior nearest the natural one.",
        lambda evidence: _wins(evidence.nce.loc[[evidence.nearest]], "nce"),
    ),
    Claim(
        "Wrappers almost always raise AUROC",
        "Wrappers with a higher AUROC than the baseline with the same leaves, over all priors. "
        "Five in six must.",
        lambda evidence: _wins(evidence.auroc, "auroc"),
    ),
    Claim(
        "NCE is linear in P(+)",
        "The lowest R² of the paper's eight lines. It must be 0.95 or more.",
        _linear,
    ),
    Claim(
        "AUROC moves with P(+)",
        "AUROC's mean range over the priors, within a fold. It must be 0.01 or more. Under "
        "reweighting it is 0, so all of it is sampling noise.",
        _auroc_moves,
    ),
    Claim(
        "AUROC wrappers sample harder",
        "Sampling's factor on the odds of a positive (geometric mean): AUROC wrappers, then "
        "loss wrappers.",
        _samples_harder,
    ),
    Claim(
        "Loss wrappers win while positives stay rare",
        "Mean NCE up to the natural prior: loss wrappers, then AUROC wrappers.",
        _losses_win_when_rare,
    ),
    Claim(
        "Past a cross-over, an AUROC wrapper wins",
        "The prior from which on an AUROC wrapper has the lowest NCE of the paper's lines.",
        _crosses_over,
    ),
    Claim(
        "Guide by AUROC only if positives are very rare",
        f"Mean AUROC of the best AUROC wrapper, then of the best loss wrapper. The first must win "
        f"below {RARE:.0%} positives, and the second above.",
        _guide_for_ranking,
    ),
    Claim(
        "Laplace leaves help the baseline",
        "The mean change in NCE, then in AUROC, from smoothing.",
        _laplace_helps,
    ),
    Claim(
        "Sampling lessens the need for Laplace",
        "The mean NCE that smoothing saves: wrappers, then the baseline.",
        _sampling_replaces_laplace,
    ),
    Claim(
        "NCE and Brier choose similar levels",
        "The mean distance from NCE's level, in log odds: Brier's, then AUROC's.",
        _losses_agree,
    ),
    Claim(
        "NCE is a slightly better guide than Brier",
        "Mean NCE over all priors: NCE wrappers, then Brier wrappers.",
        lambda evidence: _lower(_mean(evidence.nce, "nce"), _mean(evidence.nce, "brier")),
    ),
    Claim(
        "Not in the paper: correcting the prior beats sampling",
        "Priors at which the corrected tree has a lower NCE than all six wrappers. Most must.",
        _correction_wins,
    ),
)


def judge(results: pd.DataFrame, paths: pd.DataFrame) -> pd.DataFrame:
    """A row for each data set and claim: `dataset, claim, holds, measured, test`."""
    records = []
    for name in results["dataset"].unique():
        evidence = Evidence(results[results["dataset"] == name], paths[paths["dataset"] == name])
        records += [(name, claim.statement, *claim.judge(evidence), claim.test) for claim in CLAIMS]
    return pd.DataFrame(records, columns=["dataset", "claim", *Finding._fields, "test"])
