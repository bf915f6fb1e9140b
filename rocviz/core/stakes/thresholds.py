"""What each threshold costs, be the costs numbers or each case's own."""

from collections.abc import Callable

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.conditions import Conditions
from rocviz.core.performance import evaluate
from rocviz.core.roc.curves import Curve
from rocviz.core.roc.ranking import sort_order
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.core.rules.constant import FLAG_NOBODY
from rocviz.core.stakes.methods import flag_worth


def cost_of_cuts(space: ScoreSpace, curve: Curve, at: Conditions) -> Callable[[Floats], Floats]:
    """The expected cost at any cuts. With costs for each case, the curve must be a model's."""
    if at.per_case is None:
        return lambda cuts: at.expected_cost(*curve.rates_at(cuts))
    sample = space.sample
    order, negated = sort_order(-curve.sign * sample.scores[curve.model])
    saved = np.append(0, flag_worth(sample, at).take(order).cumsum())
    unflagged = evaluate(FLAG_NOBODY, sample, at).expected_cost
    return lambda cuts: unflagged - saved.take(negated.searchsorted(-cuts, "right"))
