"""Simulations in which every true value is known, to see how often the intervals hold it."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import ndtr

from rocviz.core.conditions import Conditions
from rocviz.core.errors import InputError
from rocviz.core.methods.selectors import SELECTORS
from rocviz.core.resampling.bootstrap import bootstrap
from rocviz.core.resampling.forecasting import selector_forecast
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.core.stats.counts import Counts
from rocviz.core.stats.delong import delong
from rocviz.core.stats.prevalence import MISFIT, estimate_prior
from rocviz.decision.options import request_from


@dataclass(frozen=True)
class World:
    """Correlated normal scores, where model k's positives lie `shifts[k]` above its negatives."""

    positives: int
    negatives: int
    shifts: tuple[float, ...] = (1.5, 1.3, 1.0)
    conditions: Conditions = Conditions(0.2, 2)  # noqa: RUF009
    weighted: bool = False
    cluster: int = 1
    """So many rows of a class belong together, and share half of their scores' variance."""

    def __str__(self):
        auc = ndtr(self.shifts[0] / 2**0.5)
        return (
            f"{self.positives:,} + {self.negatives:,}{', weighted' * self.weighted}, "
            f"{f'clusters of {self.cluster}, ' * (self.cluster > 1)}"
            f"{len(self.shifts)} models, AUC {auc:.3g}, slope {self.conditions.slope:.3g}"
        )

    def scores(self, rng, labels, cluster=1):
        common = rng.normal(size=len(labels) // cluster).repeat(cluster)
        return {
            f"m{k}": (common + rng.normal(size=len(labels))) / 2**0.5 + shift * labels
            for k, shift in enumerate(self.shifts)
        }

    def space(self, rng):
        """With weights, rows that the first model scores low are drawn a fifth as often."""
        wanted = np.repeat([True, False], [self.positives, self.negatives])
        if self.cluster > 1:
            clusters = np.arange(len(wanted)) // self.cluster
            return ScoreSpace(
                Sample(wanted, self.scores(rng, wanted, self.cluster), clusters=clusters)
            )
        if not self.weighted:
            return ScoreSpace(Sample(wanted, self.scores(rng, wanted)))
        labels = wanted.repeat(12)
        scores = self.scores(rng, labels)
        weights = np.where(scores["m0"] < self.shifts[0] / 2, 5.0, 1.0)
        kept = np.flatnonzero(rng.random(len(labels)) * weights < 1)
        rows = np.append(kept[: self.positives], kept[-self.negatives :])
        return ScoreSpace(Sample(wanted, {m: s[rows] for m, s in scores.items()}, weights[rows]))

    def true_rates(self, rule):
        """Exact, but for a blend, which is tried on 100,000 fresh rows."""
        if rule.kind == "threshold":
            return ndtr(-rule.threshold), ndtr(self.shifts[int(rule.model[1:])] - rule.threshold)
        if rule.kind != "blend":
            return (float(rule.kind == "flag-everybody"),) * 2
        labels, scores = _fresh_rows(self)
        flags = rule.flags(scores, len(labels))
        return flags[~labels].mean(), flags[labels].mean()


@cache
def _fresh_rows(world):
    labels = np.arange(100_000) % 2 == 0
    return labels, world.scores(np.random.default_rng(0), labels)


def breaches(world, options, trials, seed=5):
    """How often the plain and the guaranteed rule break a limit, and how often one is promised."""
    rng, found = np.random.default_rng(seed), []
    request = request_from({"prior": world.conditions.prior, **options}, None)
    priors = [Conditions(prior) for prior in request.method.region(request.conditions).priors]
    for _ in range(trials):
        try:
            solution = request.method.solve(world.space(rng), request.conditions)
        except InputError:
            found.append([False] * 3)
            continue
        plain, sure = (
            any(request.limits.broken_at(at, *world.true_rates(rule)) for at in priors)
            for rule in (solution.as_measured, solution.rule)
        )
        found.append([plain, sure and solution.guaranteed, solution.guaranteed])
    return np.mean(found, axis=0).tolist()


def _holds(interval, truth):
    return (
        interval is None or np.isnan(truth) or interval[0] - 1e-12 <= truth <= interval[1] + 1e-12
    )


def cost_coverage(world, selectors, trials, replicates=200):
    """For each selector, how often the bootstrap's interval holds the deployed rule's cost."""
    rng, held = np.random.default_rng(1), []
    methods = {name: SELECTORS[name] for name in selectors}
    for trial in range(trials):
        replays = bootstrap(
            world.space(rng),
            methods,
            world.conditions,
            "expected",
            replicates=replicates,
            seed=trial,
        )
        held.append(
            [
                _holds(r.interval, world.conditions.expected_cost(*world.true_rates(r.rule)))
                for r in replays.values()
            ]
        )
    return np.mean(held, axis=0).tolist()


def rate_coverage(world, trials, seed=6):
    """For ROCCH's pick, where it is a threshold: the lowest coverage among the measures.

    That of plain binomial intervals, that of the forecast's, and the most that one of these is
    wider than the plain one, on average.
    """
    rng, at, selector = np.random.default_rng(seed), world.conditions, SELECTORS["rocch"]
    held, widths = [], []
    for _ in range(trials):
        space = world.space(rng)
        if not (pick := selector.fit(space, at)).models:
            continue
        fpr, tpr = world.true_rates(pick)
        truths = (tpr, fpr, at.ppv(fpr, tpr), at.npv(fpr, tpr))
        bounds = Counts.of(space, pick).bounds()
        plain = bounds.measures(at)
        forecast = selector_forecast(selector, pick, at, space).intervals
        both = (
            [bounds.tpr, bounds.fpr, plain["ppv"] or (0, 1), plain["npv"] or (0, 1)],
            [forecast[name] for name in ("tpr", "fpr", "ppv", "npv")],
        )
        held.append([list(map(_holds, intervals, truths)) for intervals in both])
        widths.append(np.diff(both)[..., 0])
    plain_width, width = np.mean(widths, axis=0)
    return [*np.mean(held, axis=0).min(axis=1).tolist(), float((width / plain_width).max())]


def auc_coverage(world, trials):
    """For DeLong's interval and for the cautious one."""
    rng, truth = np.random.default_rng(3), ndtr(world.shifts[0] / 2**0.5)
    estimates = [delong(world.space(rng)) for _ in range(trials)]
    held = [
        [_holds(e.interval(0), truth), _holds(e.cautious_interval(0), truth)] for e in estimates
    ]
    return np.mean(held, axis=0).tolist()


def prior_accuracy(world, prior, cases, trials, drift=0.0):
    """The estimate's bias, its root mean squared error, coverage, and the share of warnings.

    `drift` raises every unlabelled score, which no change of prior can do.
    """
    rng, estimates = np.random.default_rng(4), []
    for _ in range(trials):
        new = world.scores(rng, rng.random(cases) < prior)
        estimates.append(estimate_prior(world.space(rng), {m: s + drift for m, s in new.items()}))
    errors = np.array([estimate.prior - prior for estimate in estimates])
    return (
        float(errors.mean()),
        float(np.sqrt(np.mean(errors**2))),
        float(np.mean([e.low <= prior <= e.high for e in estimates])),
        float(np.mean([e.fit_p_value < MISFIT for e in estimates])),
    )


WORLDS = (
    World(41, 72),
    World(8, 200),
    World(30, 60, (3.5, 3.2, 3.0)),
    World(41, 72, conditions=Conditions(0.02, 2)),
    World(100, 100, (1.5,) * 20),
    World(150, 300, weighted=True),
    World(1000, 3000),
    World(200, 400, cluster=10),
)
