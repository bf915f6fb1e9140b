import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from rocviz.core.case_costs import CaseCosts
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.decision.making import decide
from rocviz.decision.options import request_from
from rocviz.live.money import BEST, MoneySpace

COSTS = CaseCosts("amount", "review", cost_tp="review")


def space_of(seed):
    """Some amounts are below their review's cost, and some reviews earn money."""
    rng = np.random.default_rng(seed)
    labels = rng.random(700) < 0.3
    scores = {"a": 1.5 * labels + rng.normal(size=700), "p": rng.normal(size=700) - labels}
    costs = {"amount": rng.lognormal(3, 1.5, 700), "review": rng.normal(5, 3, 700)}
    weights = rng.uniform(0.5, 2, 700)
    return ScoreSpace(Sample(labels, scores, weights, frozenset("p"), costs=costs))


def stakes_of(rows):
    gain = rows.costs["amount"] - rows.costs["review"]
    return np.where(rows.labels, gain, rows.costs["review"])


def test_cases_weigh_their_stakes_and_none_weighs_below_0():
    rows = (space := space_of(0)).sample
    money, weights = MoneySpace(space, None, COSTS), stakes_of(rows).clip(0) * rows.weights
    assert money.weightless == np.count_nonzero(stakes_of(rows) <= 0) > 20
    for model, sign in (("a", 1), ("p", -1)):
        auc = roc_auc_score(rows.labels, sign * rows.scores[model], sample_weight=weights)
        assert money.validation.curves[model].auc == pytest.approx(auc)
    aucs = {model: curve.auc for model, curve in money.validation.curves.items()}
    assert max(aucs, key=aucs.get) == "a, by expected saving"


@pytest.mark.parametrize("test", [None, space_of(1)])
@pytest.mark.parametrize(("prior", "gain", "loss"), [(0.1, 3, 2), (0.02, 0.5, 0.1), (0.6, 1, 9)])
def test_a_step_holds_at_all_conditions_with_its_slope(test, prior, gain, loss):
    space, odds = space_of(0), (1 - prior) * loss / (prior * gain)
    money = MoneySpace(space, test, COSTS)
    scaled = vars(COSTS) | {"gain_scale": gain, "loss_scale": loss}
    wanted = decide(space, request_from(scaled, prior), test)
    step = money.picks(decide(space, request_from(vars(COSTS), 1 / (1 + odds)), test), [])[BEST]

    def cost(point):
        missed = (1 - point["tpr"]) * gain * money.stakes["fn"]
        added = point["fpr"] * loss * money.stakes["fp"]
        return prior * (point["right"]["tp"] + missed) + (1 - prior) * added

    assert cost(step["priced"]) == pytest.approx(wanted.pick.expected_cost)
    assert cost(step["answer"]["priced"]) == pytest.approx(wanted.forecast.expected_cost)
    assert step["tpr"] == pytest.approx(wanted.pick.money.caught)
    assert step["answer"]["tpr"] == pytest.approx(wanted.forecast.tpr)
