"""Every pick on Explore as steps of a slope, in a bounded number however large the hull."""

import numpy as np

from rocviz.core.methods.isometrics import MEASURES
from rocviz.core.methods.oracle import ORACLE, ORACLE_SUMMARY, ORACLE_TITLE, Oracle
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, SELECTORS, CornerSelector, Selector
from rocviz.core.methods.steps import Steps
from rocviz.core.roc.hull import Hull
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Rule
from rocviz.figures.style import selector_symbol
from rocviz.live.rules import Json

_CURVED = ("precision", "f1", "mcc")
"""The other measures have straight, parallel isometrics, and so the default selector's steps."""


class FewerCorners(RocSpace):
    """A space whose hull keeps at most `most` candidates, spread by slope and by number."""

    def __init__(self, whole: RocSpace, most: int) -> None:
        self.whole, self._most = whole, most
        self.models, self.class_sizes = whole.models, whole.class_sizes

    def _hull(self) -> Hull:
        hull = self.whole.hull
        if len(hull) <= self._most:
            return hull
        kept = hull.leaders
        if len(kept) > self._most:
            rising = hull.edge_slopes[::-1].clip(1e-9, 1e9)
            slopes = np.geomspace(rising[1], rising[-2], self._most // 2)
            by_number = np.linspace(0, len(kept) - 1, self._most // 2).round().astype(int)
            kept = kept[np.union1d(len(rising) - rising.searchsorted(slopes), by_number)]
        places = np.arange(len(kept))
        return Hull(hull.fpr[kept], hull.tpr[kept], places, lambda k: hull.rule(int(kept[k])))

    def _model_rates(self, rule: Rule) -> tuple[float, float]:
        return self.whole.rates(rule)


class StepTables:
    """Steps whose picks are places in one list of `rules`, so that each rule is written once."""

    def __init__(self, validation: RocSpace, test: RocSpace | None, most_corners: int) -> None:
        self._space, self._test = FewerCorners(validation, most_corners), test
        self._places: dict[Rule, int] = {}
        self._by_loss: dict[object, Steps] = {}
        self.hull = self._space.hull
        self.lead = self._steps_of(SELECTORS[DEFAULT_SELECTOR])

    @property
    def rules(self) -> list[Rule]:
        return list(self._places)

    def place(self, rule: Rule) -> int:
        return self._places.setdefault(rule, len(self._places))

    def corners(self) -> list[int]:
        return [self.place(self.hull.rule(leader)) for leader in self.hull.leaders.tolist()]

    def selectors(self, selectors: list[Selector]) -> list[Json]:
        entries: list[Json] = [
            {"name": s.name, "title": s.title, "summary": s.summary, "follows": s.follows}
            | self.table(self._steps_of(s))
            for s in selectors
        ]
        if self._test is not None:
            oracle = {"name": ORACLE, "title": ORACLE_TITLE, "summary": ORACLE_SUMMARY}
            steps = Oracle(self._space, self._test).steps()
            entries.append(oracle | {"follows": "metric"} | self.table(steps))
        return [entry | {"symbol": selector_symbol(entry["name"])} for entry in entries]

    def measures(self) -> Json:
        """Each measure's best corner. One without steps has the default selector's."""
        return {
            name: {"title": m.title, "seesPrior": m.sees_prior, "isCost": m.is_cost}
            | (self.table(m.steps(self.hull, precision=1e-3)) if name in _CURVED else {})
            for name, m in MEASURES.items()
        }

    def _steps_of(self, selector: Selector) -> Steps:
        if not isinstance(selector, CornerSelector) or selector.follows == "nothing":
            return selector.steps(self._space.whole)
        if selector.loss not in self._by_loss:
            self._by_loss[selector.loss] = selector.steps(self._space)
        return self._by_loss[selector.loss]

    def table(self, steps: Steps) -> Json:
        return {"breaks": steps.breaks.tolist(), "picks": list(map(self.place, steps.rules))}
