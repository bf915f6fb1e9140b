"""Working out how far a pick holds, and what its limits and ranges did to it."""

from dataclasses import replace

from rocviz.core.limits import Limits
from rocviz.core.methods.band import near_best_band
from rocviz.core.methods.hybrid import best_hybrid
from rocviz.core.methods.limited import WithinLimits
from rocviz.core.methods.minimax import Regrets
from rocviz.core.methods.picks import Pick
from rocviz.core.methods.region import Region
from rocviz.core.methods.selectors import DEFAULT_SELECTOR
from rocviz.core.roc.hull import Hull
from rocviz.core.roc.optimal import never_best, reach_of, stretch
from rocviz.core.roc.search import cheapest_rule
from rocviz.core.roc.spaces import RocSpace
from rocviz.core.rules.base import Rule
from rocviz.core.ties import excess, winner
from rocviz.record.record import Robustness


def robustness_of(
    space: RocSpace, pick: Pick, method: WithinLimits, region: Region, hull: Hull
) -> Robustness:
    """`hull` is that of the rules in `region`, from which `method` chose."""
    at = pick.conditions

    def picked(name: str, rule: Rule | None) -> Pick:
        return Pick.of(name, rule or pick.rule, space, at)

    least = picked(
        DEFAULT_SELECTOR, hull.rule(winner(at.expected_cost(hull.fpr, hull.tpr), hull.fpr))
    )
    found = Robustness(
        reach_of(hull, pick.fpr, pick.tpr, at),
        excess(pick.expected_cost, least.expected_cost),
        never_best(hull, space.models),
        least,
        near_best_band(space, pick.rule, at, region, hull),
    )
    if limits := region.limits:
        free = picked(method.name, method.choose(space, Region(Limits(), region.priors), at))
        binding = [
            limit
            for limit in limits
            if method.choose(space, replace(region, limits=limits.without(limit)), at) != pick.rule
        ]
        # Where each limit would give this rule without the others, none seems to bind.
        broken = (
            one
            for one in limits
            if not replace(region, limits=Limits.of([one])).holds(free.rule, space)
        )
        found = replace(found, unlimited=free, binding=binding or list(broken))
        fixed = picked(DEFAULT_SELECTOR, cheapest_rule(space, limits.region(at), at)).expected_cost
        if (hybrid := best_hybrid(space.hull, at, limits)) and hybrid.expected_cost < fixed * (
            1 - 1e-9
        ):
            found = replace(found, hybrid=hybrid, hybrid_gain=fixed - hybrid.expected_cost)
    if method.ranges:
        regret, where = Regrets(space, at, region.tests, method.ranges).worst(pick.fpr, pick.tpr)
        corners = stretch(hull, at, method.ranges).tolist()
        picks = [picked(DEFAULT_SELECTOR, hull.rule(k)) for k in corners]
        found = replace(found, stretch=picks, worst_regret=regret, worst_at=where)
    return found
