"""Working out the error bars that are asked for."""

from collections import defaultdict
from itertools import combinations

import numpy as np

from rocviz.core.methods.base import Method
from rocviz.core.methods.selectors import SELECTORS, CornerSelector
from rocviz.core.phrases import listed
from rocviz.core.resampling.bootstrap import Progress, Replays, bootstrap, percentile_interval
from rocviz.core.roc.spaces import RocSpace, with_rows
from rocviz.core.stats.delong import delong
from rocviz.core.stats.holm import holm
from rocviz.decision.rows import Rows
from rocviz.record.statistics import (
    AucInterval,
    BootstrapReport,
    MethodResult,
    ModelComparison,
    PairedTest,
    Winner,
)


def compare_models(validation: RocSpace) -> ModelComparison:
    """DeLong's intervals, and his paired tests with Holm's adjustment."""
    space = with_rows(validation, "Comparing AUCs")
    estimates, models = delong(space), space.models
    pairs = list(combinations(range(len(models)), 2))
    results = [estimates.paired_test(*pair) for pair in pairs]
    adjusted = holm(np.array([np.nan if result is None else result[1] for result in results]))
    tests = []
    for (first, second), result, p_holm in zip(pairs, results, adjusted.tolist(), strict=True):
        difference = float(estimates.auc[first] - estimates.auc[second])
        outcome = (None, None, None) if result is None else (*result, p_holm)
        tests.append(PairedTest((models[first], models[second]), difference, *outcome))
    aucs = zip(
        models, estimates.auc.tolist(), estimates.covariance.diagonal().tolist(), strict=True
    )
    intervals = {
        model: AucInterval(auc, variance, estimates.interval(k), estimates.cautious_interval(k))
        for k, (model, auc, variance) in enumerate(aucs)
    }
    return ModelComparison(intervals, tests)


def bootstrap_selection(
    rows: Rows,
    *,
    replicates: int,
    seed: int = 0,
    progress: Progress | None = None,
    compare: bool | None = None,
) -> BootstrapReport:
    """Replay the request's own way of choosing, and with `compare` every selector beside it.

    By default they are compared unless the request names one of the hull's selectors, which
    is far quicker to replay alone.
    """
    space, request = with_rows(rows.validation, "The bootstrap"), rows.request
    if compare is None:
        compare = not isinstance(SELECTORS.get(request.selector or ""), CornerSelector)
    methods: dict[str, Method] = {rows.method.name: rows.method}
    if compare:
        methods |= SELECTORS
    replays = bootstrap(
        space,
        methods,
        request.conditions,
        request.metric,
        replicates=replicates,
        seed=seed,
        progress=progress,
    )
    deployed = rows.method.name
    costs = {
        name: r.cost for name, r in replays.items() if name in SELECTORS and r.cost is not None
    }
    leader = min(costs, key=costs.__getitem__) if len(costs) > 1 else None
    results = {
        name: MethodResult(
            each.in_sample_cost,
            each.cost,
            each.interval,
            percentile_interval(each.costs),
            each.excess_over(replays[leader]) if leader and name in SELECTORS else None,
            int(np.count_nonzero(~np.isnan(each.costs))),
            _winners(each),
        )
        for name, each in replays.items()
    }
    verdict = _verdict(replays, deployed, leader)
    return BootstrapReport(
        int(replicates), int(seed), request.metric, deployed, leader, *verdict, results
    )


def _winners(replays: Replays) -> list[Winner]:
    groups: dict[tuple[str | None, str | None], list[float | None]] = defaultdict(list)
    for pick in replays.picks:
        groups[pick[:2] if pick else (None, None)].append(pick and pick.threshold)
    found = []
    for (kind, model), picked in groups.items():
        thresholds = np.sort([threshold for threshold in picked if threshold is not None])
        median = float(thresholds[len(thresholds) // 2]) if len(thresholds) else None
        share = len(picked) / len(replays.picks)
        found.append(Winner(kind, model, share, median, percentile_interval(thresholds)))
    return sorted(found, key=lambda winner: -winner.share)


def _verdict(
    replays: dict[str, Replays], deployed: str, leader: str | None
) -> tuple[str | None, str]:
    """The selector that is clearly the best, if one is, and the finding in words."""
    if replays[deployed].cost is None:
        return None, "No resample left out rows of both classes, so there is no out-of-bag cost."
    if leader is None:
        return None, f"Only {deployed} was tried. Leave out the selector to compare them all."
    worse: list[str] = []
    close: list[str] = []
    for name, each in replays.items():
        # One that cost the same on every resample is the leader under another name.
        if name in SELECTORS and not np.array_equal(each.costs, replays[leader].costs, True):
            above = each.excess_over(replays[leader])
            (worse if above and above[0] > 0 else close).append(name)
    if not worse:
        lowest = f" The lowest out-of-bag cost is {leader}'s, but that may be luck."
        return None, "These data cannot tell the selectors apart." + lowest * bool(close)
    if not close:
        return (
            leader,
            f"On these data the {leader} selector does best: it clearly beats the others.",
        )
    return None, (
        f"The {leader} selector has the lowest out-of-bag cost. It clearly beats "
        f"{listed(worse)}, but these data cannot tell it from {listed(close)}."
    )
