"""What to use on one data set, at a prior that the user names."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rocviz.core.arrays import Floats
from rocviz.core.errors import InputError
from rocviz.core.numbers import percent, significant
from rocviz.learning.losses import MEASURES, Tally, sign_of
from rocviz.study.sampling.design import CORRECTED, LEAVES, LINES, METHODS, WRAPPERS, Line
from rocviz.study.sampling.summary import FOLD, LINE, TIE, chosen_levels, natural_prior

CLEAR_SHARE = 0.9
"""A lead in fewer of the folds than this is called uncertain."""


@dataclass(frozen=True, eq=False)
class Advice:
    """Each line's measure in each fold, best mean first, and each wrapper's median level."""

    prior: float
    measure: str
    natural_prior: float
    values: dict[Line, Floats]
    levels: pd.DataFrame

    @property
    def contest(self) -> tuple[Line, Line]:
        """The line to use and its rival: the best wrapper, and the best line without sampling.

        Sampling has to earn its place: on the mean, and in more than half of the folds.
        """
        wrapper = next(line for line in self.values if line in WRAPPERS)
        plain = next(line for line in self.values if line not in WRAPPERS)
        earned = next(iter(self.values)) == wrapper and 2 * self.wins(wrapper, plain) > self.folds
        return (wrapper, plain) if earned else (plain, wrapper)

    @property
    def folds(self) -> int:
        return len(self.values[LINES[0]])

    def wins(self, line: Line, rival: Line) -> int:
        """The folds in which `line` beats `rival`."""
        return int((sign_of(self.measure) * (self.values[rival] - self.values[line]) > TIE).sum())

    def headline(self) -> str:
        best = self.contest[0]
        leaves = LEAVES[best.leaves]
        if best in WRAPPERS:
            negatives, smote = self.levels.loc[[best]].iloc[0]
            action = (
                f"use the {METHODS[best.method]} with {leaves} leaves, which typically keeps "
                f"{negatives:.0f}% of the negatives and adds {smote:.0f}% SMOTE"
            )
        else:
            action = f"do not resample: use the plain tree with {leaves} leaves"
            factor = significant(_odds(self.prior) / _odds(self.natural_prior))
            if best.method == CORRECTED and factor != "1":
                action += f", and multiply the odds that it gives by {factor}"
        return f"Where {percent(self.prior, 3)} of cases are positive, {action}."

    def evidence(self) -> str:
        best, rival = self.contest
        own, other = (significant(float(self.values[line].mean())) for line in (best, rival))
        kind = "wrapper" if rival in WRAPPERS else "choice without sampling"
        wins, losses = self.wins(best, rival), self.wins(rival, best)
        ties = self.folds - wins - losses
        record = f"wins {wins}, ties {ties} and" if ties else f"wins {wins} and"
        is_clear = self.folds > 2 and wins >= CLEAR_SHARE * self.folds
        rival_leads = next(iter(self.values)) == rival
        if rival_leads:
            ending = (
                ". The wrapper does not win most folds, so its lead may be chance, and the simpler "
                "choice stands"
            )
        elif ties == self.folds:
            ending = ": the two are level, so take the simpler"
        else:
            ending = "" if is_clear else ", so the difference may be chance"
        return (
            f"Its mean {MEASURES[self.measure]} is {own}, against {other} for the best {kind} "
            f"({rival.title}). Of {self.folds} folds it {record} loses {losses}{ending}."
        )

    def ranking(self) -> pd.DataFrame:
        """A row for each line, with the folds in which the line to use beats it."""
        best = self.contest[0]
        rows = [
            (*line, values.mean(), pd.Series(values).std(), self.wins(best, line))
            for line, values in self.values.items()
        ]
        table = pd.DataFrame(rows, columns=[*LINE, "mean", "sd", "beaten_in"])
        return table.join(self.levels, on=LINE).fillna({"negatives": 100, "smote": 0})


def advise(tallies: pd.DataFrame, paths: pd.DataFrame, prior: float, measure: str) -> Advice:
    """Measure the lines at any prior, by exact reweighting. A tie goes to the simpler line."""
    check_prior(prior)
    columns = [tallies[name].to_numpy() for name in ("probability", "positives", "negatives")]
    natural = tallies["natural_prior"].to_numpy()
    groups = tallies.groupby([*FOLD, *LINE], observed=True).indices
    folds = list(tallies[FOLD].drop_duplicates().itertuples(index=False, name=None))

    def value(line: Line, fold: tuple[int, ...]) -> float:
        rows = groups[(*fold, *line.fitted)]
        tally = Tally(*(column[rows] for column in columns))
        measures = line.measures(tally, trained=natural[rows[0]], prior=prior, reweight=True)
        return float(getattr(measures, measure))

    values = {line: np.array([value(line, fold) for fold in folds]) for line in LINES}
    order = sorted(
        LINES, key=lambda line: (round(sign_of(measure) * values[line].mean(), 9), line in WRAPPERS)
    )
    levels = chosen_levels(paths).groupby(LINE)[["negatives", "smote"]].median()
    return Advice(
        prior, measure, natural_prior(tallies), {line: values[line] for line in order}, levels
    )


def check_prior(prior: float) -> None:
    if not 0 < prior < 1:
        raise InputError(
            f"The prior is {prior:g}. Use a fraction between 0 and 1, or a percentage such as 2%."
        )


def _odds(share: float) -> float:
    return share / (1 - share)
