"""What new rows cost, row by row: for costs that differ by case, or that right answers have too."""

from dataclasses import dataclass

import numpy as np

from rocviz.core.arrays import Floats
from rocviz.core.case_costs import CaseCosts
from rocviz.core.checking.rows import FLAGS, LABELLED, POSITIVES, Share, Tally
from rocviz.core.conditions import Conditions
from rocviz.core.stats.sizes import share_size


@dataclass(frozen=True, eq=False)
class RowCosts:
    """The `mean`, each independent unit's part in its error, and the share of all gains `caught`.

    `mistake` is what one more average mistake would add to the mean.
    """

    mean: float
    deviations: Floats
    mistake: float
    caught: Share | None


def row_costs(tally: Tally, at: Conditions, prior: float | None) -> RowCosts | None:
    """Of the rows that have a label and their costs. A `prior` needs both classes among them."""
    costs = at.per_case or CaseCosts(at.cost_fn, at.cost_fp, at.cost_tp, at.cost_tn)
    if any(name not in tally.source.costs for name in costs.columns):
        return None
    columns = {name: tally.take(tally.source.costs[name]) for name in costs.columns}
    kept = tally.members(LABELLED)
    for values in columns.values():
        kept &= np.isfinite(values)
    columns = {name: values[kept] for name, values in columns.items()}
    labels, flags = tally.members(POSITIVES)[kept], tally.members(FLAGS)[kept]
    weights = np.ones(len(labels)) if tally.weights is None else tally.weights[kept]
    masses = np.bincount(labels, weights, minlength=2)
    if not (masses.any() if prior is None else masses.all()):
        return None

    values = costs.of_flags(columns, labels, flags)
    if prior is None:
        shares = weights / masses.sum()
        centres = shares @ values
    else:
        shares = weights * (np.array([1 - prior, prior]) / masses).take(labels)
        centres = (np.bincount(labels, weights * values) / masses).take(labels)
    deviations = shares * (values - centres)
    clusters = None if tally.clusters is None else tally.clusters[kept]
    if clusters is not None:
        deviations = np.bincount(clusters, deviations).astype(float)
    mistakes = ((at.gain, shares[labels]), (at.loss, shares[~labels]))

    caught, gains = None, np.maximum(costs.gain(columns), 0) * weights * labels
    if at.per_case and (rows := gains > 0).any():
        size = share_size(flags[rows], gains[rows], None if clusters is None else clusters[rows])
        caught = Share(min(float(gains @ flags / gains.sum()), 1), size)
    mistake = max(cost * float(own.mean()) for cost, own in mistakes if len(own))
    return RowCosts(float(shares @ values), deviations, mistake, caught)
