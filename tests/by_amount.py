"""A decision in which a miss costs each case's amount, and any flag costs 4."""

from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.decision.making import decide
from rocviz.decision.options import request_from


def by_amount(labels, scores, amounts):
    space = ScoreSpace(Sample(labels, scores, costs={"cost_fn": amounts}))
    options = {"cost_fn": "cost_fn", "cost_fp": 4, "cost_tp": 4}
    return decide(space, request_from(options, space.prior))
