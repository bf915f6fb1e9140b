"""Working out how far a pick holds, and what its limits and ranges did to it."""

from dataclasses import replace

from rocviz.core.limits import Limits
from rocviz.core.methods.hybrid import best_hybrid
from rocviz.core.methods.limited import cheapest_within
from rocviz.core.methods.minimax import Regrets
from rocviz.core.methods.picks import Pick
from rocviz.core.methods.selectors import DEFAULT_SELECTOR
from rocviz.core.roc.hull import Hull
from rocviz.core.roc.optimal import never_best, reach_of, stretch
from rocviz.core.roc.search import hull_within
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.ties import excess
from rocviz.record.record import Robustness
from rocviz.record.request import Request


def allowed_hull(space: RocSpace, request: Request) -> Hull:
    """The hull of the rules that meet the limits."""
    region = request.limits.region(request.conditions)
    return hull_within(space, region) if region else space.hull


def robustness_of(space: RocSpace, request: Request, pick: Pick, hull: Hull) -> Robustness:
    at, limits = request.conditions, request.limits
    least = Pick.of(DEFAULT_SELECTOR, cheapest_within(space, at, limits), space, at)
    found = Robustness(
        reach_of(hull, pick.fpr, pick.tpr, at),
        excess(pick.expected_cost, least.expected_cost),
        never_best(hull, space.models),
        least,
    )
    if limits:
        found = _with_limits(found, space, request, pick)
        hybrid = best_hybrid(space.hull, at, limits)
        if hybrid and hybrid.expected_cost < least.expected_cost * (1 - 1e-9):
            gain = least.expected_cost - hybrid.expected_cost
            found = replace(found, hybrid=hybrid, hybrid_gain=gain)
    if request.ranges:
        regret, where = Regrets(space, at, limits, request.ranges).worst(pick.fpr, pick.tpr)
        corners = stretch(hull, at, request.ranges).tolist()
        picks = [Pick.of(DEFAULT_SELECTOR, hull.rule(k), space, at) for k in corners]
        found = replace(found, stretch=picks, worst_regret=regret, worst_at=where)
    return found


def _with_limits(found: Robustness, space: RocSpace, request: Request, pick: Pick) -> Robustness:
    def pick_within(limits: Limits) -> Pick:
        method = replace(request, limits=limits).method
        return Pick.of(method.name, method.fit(space, at, request.metric), space, at)

    at, limits = request.conditions, request.limits
    free = pick_within(Limits())
    binding = [limit for limit in limits if pick_within(limits.without(limit)).rule != pick.rule]
    # Where each limit would give this rule without the others, none seems to bind.
    return replace(
        found, unlimited=free, binding=binding or limits.broken_at(at, free.fpr, free.tpr)
    )
