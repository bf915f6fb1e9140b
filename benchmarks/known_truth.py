"""Simulations in which every true value is known, to see how often the intervals hold it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from rocviz.core.conditions import Conditions
from rocviz.core.methods.selectors import SELECTORS
from rocviz.core.resampling.bootstrap import bootstrap
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.core.rules.threshold import ThresholdRule
from rocviz.core.stats.counts import Counts
from rocviz.core.stats.delong import delong
from rocviz.core.stats.prevalence import MISFIT, estimate_prior


@dataclass(frozen=True)
class World:
    """Correlated normal scores, where model k's positives lie `shifts[k]` above its negatives."""

    positives: int
    negatives: int
    shifts: tuple[float, ...] = (1.5, 1.3, 1.0)
    conditions: Conditions = Conditions(0.2, 2)  # noqa: RUF009
    weighted: bool = False

    def __str__(self):
        auc = ndtr(self.shifts[0] / 2**0.5)
        return (
            f"{self.positives:,} + {self.negatives:,}{', weighted' * self.weighted}, "
            f"{len(self.shifts)} models, AUC {auc:.3g}, slope {self.conditions.slope:.3g}"
        )

    def scores(self, rng, labels):
        common = rng.normal(size=len(labels))
        return {
            f"m{k}": (common + rng.normal(size=len(labels))) / 2**0.5 + shift * labels
            for k, shift in enumerate(self.shifts)
        }

    def space(self, rng):
        """With weights, rows that the first model scores low are drawn a fifth as often."""
        wanted = np.repeat([True, False], [self.positives, self.negatives])
        if not self.weighted:
            return ScoreSpace(Sample(wanted, self.scores(rng, wanted)))
        labels = wanted.repeat(12)
        scores = self.scores(rng, labels)
        weights = np.where(scores["m0"] < self.shifts[0] / 2, 5.0, 1.0)
        kept = np.flatnonzero(rng.random(len(labels)) * weights < 1)
        rows = np.append(kept[: self.positives], kept[-self.negatives :])
        return ScoreSpace(Sample(wanted, {m: s[rows] for m, s in scores.items()}, weights[rows]))

    def true_rates(self, rule):
        """Exact, but for a blend, which is tried on 200,000 fresh rows."""
        if rule.kind == "threshold":
            return ndtr(-rule.threshold), ndtr(self.shifts[int(rule.model[1:])] - rule.threshold)
        if rule.kind != "blend":
            return (float(rule.kind == "flag-everybody"),) * 2
        labels = np.arange(200_000) % 2 == 0
        flags = rule.flags(self.scores(np.random.default_rng(0), labels), len(labels))
        return flags[~labels].mean(), flags[labels].mean()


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


def rate_coverage(world, trials):
    """The lowest coverage among sensitivity, specificity, PPV and NPV, of three things.

    The binomial intervals of a rule fixed in advance; those of ROCCH's pick, where it is a
    threshold; and the pick's wider ones, which allow for the choice.
    """
    rng, at = np.random.default_rng(2), world.conditions
    fixed = ThresholdRule("m0", ">=", world.shifts[0] / 2)

    def held(bounds, rule):
        fpr, tpr = world.true_rates(rule)
        truths = (tpr, 1 - fpr, at.ppv(fpr, tpr), at.npv(fpr, tpr))
        return list(map(_holds, bounds.measures(at).values(), truths))

    found = [], [], []
    for _ in range(trials):
        space = world.space(rng)
        found[0].append(held(Counts.of(space, fixed).bounds(), fixed))
        if (pick := SELECTORS["rocch"].fit(space, at)).models:
            counts = Counts.of(space, pick)
            found[1].append(held(counts.bounds(), pick))
            found[2].append(held(counts.bounds_after_choice(len(space.models)), pick))
    return [float(np.mean(each, axis=0).min()) for each in found]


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
)
