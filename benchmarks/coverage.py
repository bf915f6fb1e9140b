"""How often each interval holds the truth, in simulations. It takes about ten CPU-minutes."""

from benchmarks.harness import print_table
from benchmarks.known_truth import (
    WORLDS,
    World,
    auc_coverage,
    cost_coverage,
    prior_accuracy,
    rate_coverage,
)

SELECTORS = ("rocch", "f1-max", "calibrated", "blend")


def _percents(shares):
    return [f"{share:.1%}" for share in shares]


def rate_rows():
    for world in WORLDS:
        *shares, width = rate_coverage(world, 2000)
        yield [world, *_percents(shares), width, *_percents(auc_coverage(world, 2000))]


def cost_rows():
    for world in WORLDS:
        slow = SELECTORS[2:] if world.positives < 100 else ()
        found = cost_coverage(world, SELECTORS[:2], trials=200)
        found += cost_coverage(world, slow, trials=60, replicates=100) if slow else []
        yield [world, *_percents(found), *["", ""] * (not slow)]


def prior_rows():
    for world in (World(41, 72), World(8, 200), World(150, 300, weighted=True), World(1000, 3000)):
        for prior in (0.02, 0.3):
            bias, error, *shares = prior_accuracy(world, prior, cases=2000, trials=500)
            drifted = [prior_accuracy(world, prior, 2000, 50, drift)[3] for drift in (-1, 1)]
            sizes = str(world).split(", 3 models")[0]
            yield [sizes, prior, f"{bias:+.3f}", f"{error:.3f}", *_percents(shares + drifted)]


if __name__ == "__main__":
    WORLD = "positives + negatives"
    print_table(
        [WORLD, "plain binomial", "forecast", "times as wide", "DeLong", "AUC"],
        rate_rows(),
    )
    print_table([WORLD, *SELECTORS], cost_rows())
    print_table(
        [WORLD, "prior", "bias", "RMSE", "covered", "warned", "warned, scores −1", "scores +1"],
        prior_rows(),
    )
