"""Which selector does best: mean regret and rank, and whether the differences could be luck."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from rocviz.core.arrays import Floats
from rocviz.core.methods.oracle import ORACLE
from rocviz.core.stats.holm import holm
from rocviz.study.selection.picks import RATIO_AS_PRIOR

LEVEL = 0.05
_DIGITS = 12
"""Means that differ only by rounding are ties."""
_MOST_FOR_EXACT_TEST = 50
_PAIR_COLUMNS = ["better", "worse", "difference", "wins", "losses", "p_value"]


@dataclass(frozen=True, eq=False)
class Summary:
    """Selectors from the lowest mean regret, with 95% intervals over `blocks`.

    A block is a data set. With only one, it is a repeat, and there are no tests, since repeats
    share their rows.
    """

    selectors: pd.DataFrame
    pairs: pd.DataFrame
    friedman_p: float | None
    blocks: int
    block: str

    @property
    def best(self) -> str:
        return str(self.selectors["selector"].iloc[0])

    @property
    def too_few_blocks(self) -> bool:
        """Whether even a win on every data set would fall short, once Holm's correction is made."""
        return len(self.pairs) * 2.0 ** (1 - self.blocks) >= LEVEL

    def beaten(self) -> list[str]:
        """The selectors that the best one is ahead of, beyond luck."""
        pairs = self.pairs[(self.pairs["better"] == self.best) & (self.pairs["holm_p"] < LEVEL)]
        return list(pairs["worse"])


def contenders(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[~rows["selector"].isin([ORACLE, RATIO_AS_PRIOR])]


def summarise(results: pd.DataFrame) -> Summary | None:
    """Summarise one metric's rows, by the ordinary tie rule. Every data set counts the same."""
    rows = contenders(results)
    if rows.empty:
        return None
    block = block_of(rows)
    regrets = rows.groupby([block, "selector"])["regret"].mean().unstack().round(_DIGITS)
    regrets = regrets[regrets.mean().sort_values(kind="stable").index]
    ranks = regrets.rank(axis="columns")
    selectors = pd.concat([intervals(regrets, "regret"), intervals(ranks, "rank")], axis="columns")
    selectors[["rank_low", "rank_high"]] = selectors[["rank_low", "rank_high"]].clip(
        1, len(selectors)
    )
    tested = block == "dataset"
    pairs = pd.DataFrame(
        [_compare(regrets, *pair) for pair in combinations(regrets.columns, 2) if tested],
        columns=_PAIR_COLUMNS,
    )
    pairs["holm_p"] = holm(pairs["p_value"].to_numpy(dtype=float))
    friedman_p = _friedman(regrets.to_numpy()) if tested else None
    selectors = selectors.reset_index().astype({"selector": str})
    return Summary(selectors, pairs, friedman_p, len(regrets), block)


def block_of(rows: pd.DataFrame) -> str:
    return "dataset" if rows["dataset"].nunique() > 1 else "repeat"


def intervals(blocks: pd.DataFrame, name: str) -> pd.DataFrame:
    """Each column's mean over the rows, with Student's 95% interval (NaN for one row)."""
    from scipy.special import stdtrit

    mean = blocks.mean()
    reach = stdtrit(len(blocks) - 1, 1 - LEVEL / 2) * blocks.sem()
    return pd.DataFrame({name: mean, f"{name}_low": mean - reach, f"{name}_high": mean + reach})


def regret_by_mismatch(results: pd.DataFrame, mismatch: pd.DataFrame) -> pd.DataFrame:
    """Each selector's mean regret at each mismatch, 1 included, for one metric's rows."""
    block = block_of(results)
    by = [block, "selector", "mismatch"]
    parts = (contenders(results).assign(mismatch=1.0), mismatch)
    means = [part.astype({"repeat": int}).groupby(by)["regret"].mean() for part in parts]
    flat = pd.concat([mean.reset_index().astype({block: str, "selector": str}) for mean in means])
    wide = flat.pivot(index=block, columns=["selector", "mismatch"], values="regret")
    return intervals(wide, "regret").reset_index().sort_values("mismatch", kind="stable")


def _compare(regrets: pd.DataFrame, better: str, worse: str) -> tuple[object, ...]:
    """Wilcoxon's two-sided signed-rank test. Data sets where the two tie do not count."""
    from scipy.stats import wilcoxon

    gaps = (regrets[worse] - regrets[better]).round(_DIGITS).to_numpy()
    unequal = gaps[gaps != 0]
    method = "exact" if len(unequal) <= _MOST_FOR_EXACT_TEST else "asymptotic"
    p_value = float(wilcoxon(unequal, method=method).pvalue) if len(unequal) else 1.0
    return better, worse, gaps.mean(), np.sum(gaps > 0), np.sum(gaps < 0), p_value


def _friedman(regrets: Floats) -> float | None:
    """None with under three selectors, for which Wilcoxon's test says it all."""
    from scipy.stats import friedmanchisquare

    if regrets.shape[1] < 3:
        return None
    if not np.ptp(regrets, axis=1).any():
        return 1.0
    return float(friedmanchisquare(*regrets.T).pvalue)
