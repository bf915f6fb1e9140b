"""A rule that weighs each case's chance of being positive against its own costs."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from rocviz.core.arrays import Bools, Floats, ratio
from rocviz.core.case_costs import COSTS, CaseCosts
from rocviz.core.rules.base import Columns, Data, Rule, damaged, read_number
from rocviz.core.rules.blend import Blend


@dataclass(frozen=True)
class SavingRule(Rule):
    """Flags where the expected saving, `p * gain - (1 - p) * loss`, passes the `cutoff`.

    The log-odds of `p` are the `blend`'s total plus `offset`, which carries the prior. The blend
    may have just one model.
    """

    kind = "expected-saving"
    blend: Blend
    offset: float
    costs: CaseCosts
    cutoff: float = 0.0

    @property
    def model(self) -> str | None:  # type: ignore[override]
        return None if self.models[1:] else self.models[0]

    @property
    def models(self) -> tuple[str, ...]:
        return self.blend.models

    @property
    def columns(self) -> tuple[str, ...]:
        return self.models + self.costs.columns

    def odds(self, columns: Columns) -> Floats:
        odds: Floats = np.exp(self.blend.total(columns) + self.offset)
        return odds

    def flags(self, columns: Columns, rows: int) -> Bools:
        gain, loss = self.costs.gain(columns), self.costs.loss(columns)
        flags: Bools = self.odds(columns) * (gain - self.cutoff) > loss + self.cutoff
        return flags

    def stakes(self, columns: Mapping[str, Floats]) -> Floats:
        """Gain over loss, as the cut-off leaves them. With the odds, this alone decides a case."""
        gain, loss = self.costs.gain(columns) - self.cutoff, self.costs.loss(columns) + self.cutoff
        stakes: Floats = ratio(gain, loss + np.zeros_like(gain))
        return stakes

    def score_needed(self, stakes: Floats) -> Floats:
        """The one model's score, or else the blend's total, at which such cases are flagged.

        NaN where every score is flagged, or none.
        """
        total = -np.log(np.where(stakes > 0, stakes, np.nan)) - self.offset
        if self.model is None:
            least, most = (sum(end(t.points) for t in self.blend.terms) for end in (min, max))
            return np.where((least <= total) & (total <= most), total, np.nan)
        [term] = self.blend.terms
        order = 1 if self.rises else -1
        return np.interp(total, term.points[::order], term.scores[::order], np.nan, np.nan)

    def score_at(self, values: Floats) -> Floats:
        """`score_needed` at values of the cost column if there is just one, or else at stakes."""
        names = self.costs.columns
        return self.score_needed(self.stakes({names[0]: values}) if len(names) == 1 else values)

    @property
    def rises(self) -> bool:
        """Whether higher scores, or totals, mean positive."""
        return self.model is None or self.blend.terms[0].points[0] <= self.blend.terms[0].points[-1]

    def to_dict(self) -> Data:
        own = {"offset": self.offset, "costs": asdict(self.costs), "cutoff": self.cutoff}
        return super().to_dict() | {"blend": self.blend.to_list()} | own

    @classmethod
    def from_dict(cls, data: Data) -> Self:
        if not isinstance(given := data.get("costs"), dict):
            raise damaged("costs", "the four costs")
        costs: Data = {
            name: cost
            if isinstance(cost := given.get(name), str) and name in COSTS
            else read_number(cost, name)
            for name in (*COSTS, "gain_scale", "loss_scale")
        }
        offset, cutoff = (read_number(data.get(name), name) for name in ("offset", "cutoff"))
        return cls(Blend.from_list(data.get("blend")), offset, CaseCosts(**costs), cutoff)
