"""Whether the answers hold on new cases: limits, beside MAPIE's controller, and forecast costs.

It takes about ten CPU-minutes. MAPIE is not among rocviz's dependencies: `pip install mapie`.
"""

import argparse
import warnings

import numpy as np

import rocviz
from benchmarks.harness import print_table
from benchmarks.known_truth import World, breaches
from benchmarks.populations import GUIDING, HELD_OUT, population
from rocviz.core.conditions import Conditions
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.decision.making import decide
from rocviz.decision.options import request_from

GROUPS = {"guiding": GUIDING, "held out": HELD_OUT}
LIMITS = {
    "min_sensitivity": (0.8, "recall"),
    "max_fpr": (0.1, "fpr"),
    "min_ppv": (0.7, "precision"),
}


def mapie_rule(labels, scores, model, name):
    """Its default controller, at the same confidence. None where it finds no threshold."""
    from mapie.risk_control import BinaryClassificationController

    level, risk = LIMITS[name]
    controller = BinaryClassificationController(
        lambda x: np.column_stack([1 - x[:, 0], x[:, 0]]), risk, level, confidence_level=0.95
    )
    with warnings.catch_warnings(action="ignore"):
        controller.calibrate(scores[model][:, None], labels.astype(int))
    return controller.best_predict_param


def limit_trial(world, rng, rows, name):
    """Whether the plain and the guaranteed rule break the limit, and what ours and MAPIE's give up.

    What is given up is true specificity under a limit on sensitivity, and else true sensitivity.
    Where either promises nothing, it counts as the constant rule that is safe.
    """
    labels, scores = world.draw(rng, rows)
    at, side = Conditions(world.prior), int(name != "min_sensitivity")
    try:
        decision = rocviz.select(labels, scores, **{name: LIMITS[name][0]})
    except rocviz.InputError:
        return None
    plain = decision.under(confidence=None).pick
    if plain.model is None:
        return None
    safe = (1.0 - side, 1.0 - side)
    ours = world.true_rates(decision.pick.rule) if decision.guarantee.guaranteed else None
    # MAPIE takes one model: the one whose rule is the best as measured.
    threshold = mapie_rule(labels, scores, plain.model, name)
    theirs = None
    if threshold is not None:
        theirs = world.true_rates(type(plain.rule)(plain.model, ">=", threshold))
    measured = world.true_rates(plain.rule)
    broken = (
        bool(p and decision.request.limits.broken_at(at, *p)) for p in (measured, ours, theirs)
    )
    lost = ((measured[side] - (p or safe)[side]) * (2 * side - 1) for p in (ours, theirs))
    return [*broken, *lost]


def limit_rows(trials):
    for name in LIMITS:
        for group, names in GROUPS.items():
            for rows in (300, 1000, 5000):
                rng, means = np.random.default_rng(rows), []
                for world in map(population, names):
                    found = [limit_trial(world, rng, rows, name) for _ in range(trials)]
                    means += [np.mean(kept, axis=0)] if (kept := list(filter(None, found))) else []
                plain, ours, theirs, our_loss, their_loss = np.mean(means, axis=0)
                worst = np.max(means, axis=0)[1]
                shares = plain, ours, worst, theirs, our_loss, their_loss, our_loss / their_loss
                yield [name, group, rows, *(f"{share:.1%}" for share in shares)]


def cost_errors(world, rows, prior, selector, trials):
    """How far the measured and the forecast cost are from the truth, and two coverages."""
    rng, found = np.random.default_rng(rows), []
    request = request_from(
        {"prior": prior or world.prior, "cost_fn": 5, "selector": selector}, None
    )
    for _ in range(trials):
        decision = decide(ScoreSpace(Sample(*world.draw(rng, rows))), request)
        truths = {
            name: request.conditions.expected_cost(*world.true_rates(pick.rule))
            for name, pick in (decision.baselines | {"": decision.pick}).items()
        }
        forecast = decision.forecast
        low, high = forecast.intervals["expected_cost"]
        saved = request.volume * (truths["current"] - truths[""])
        least, most = forecast.savings["current"].interval or (saved, saved)
        held = low - 1e-12 <= truths[""] <= high + 1e-12, least - 1e-6 <= saved <= most + 1e-6
        found.append([truths[""], decision.pick.expected_cost, forecast.expected_cost, *held])
    truth, measured, forecast, *covered = np.mean(found, axis=0)
    return measured / truth - 1, forecast / truth - 1, *covered


def cost_rows(trials):
    cases = [("rocch", prior) for prior in (None, 0.02, 0.002)] + [
        ("calibrated", None),
        ("blend", None),
    ]
    for selector, prior in cases:
        for group, names in GROUPS.items():
            for rows in (300, 1000):
                count = trials if selector == "rocch" else trials // 5
                each = np.array(
                    [cost_errors(population(n), rows, prior, selector, count) for n in names]
                )
                measured, forecast, cost, saving = each.mean(axis=0)
                spread = f"{each[:, 1].min():+.0%} to {each[:, 1].max():+.0%}"
                errors = f"{measured:+.1%}", f"{forecast:+.1%}", spread
                yield [
                    selector,
                    prior or "own",
                    group,
                    rows,
                    *errors,
                    f"{cost:.1%}",
                    f"{saving:.1%}",
                ]


SEVERAL = {"min_sensitivity": 0.7, "max_fpr": 0.45, "min_npv": 0.9}
HARD_CASES = {
    "three limits": (World(300, 600), SEVERAL),
    "20 like models": (World(150, 300, (1.5,) * 20), {"min_sensitivity": 0.8}),
    "2 like models": (World(400, 1500, (1.5, 1.5)), {"max_fpr": 0.1}),
    "5 like models, many rows": (World(3000, 3000, (1.5,) * 5), {"max_fpr": 0.1}),
    "5 nearly like models": (World(60, 300, (1.5, 1.4, 1.3, 1.2, 1.1)), {"max_fpr": 0.1}),
    "5 like models, few negatives": (World(2000, 200, (1.5,) * 5), {"max_fpr": 0.1}),
    "one model": (World(150, 300, (1.5,)), {"max_fpr": 0.1}),
    "one model, flag rate": (World(150, 300, (1.5,)), {"max_flag_rate": 0.2}),
    "one weak model, PPV": (World(1000, 1000, (0.3,)), {"min_ppv": 0.27}),
    "one model, NPV": (World(300, 600, (1.5,)), {"min_npv": 0.95}),
    "weights": (World(300, 600, (1.5,), weighted=True), {"min_sensitivity": 0.8}),
    "clusters of 10": (World(400, 800, (1.5,), cluster=10), {"min_sensitivity": 0.8}),
    "range of the prior": (World(300, 600), {"min_ppv": 0.4, "prior_range": (0.1, 0.3)}),
    "calibrated": (World(150, 300), {"max_fpr": 0.1, "selector": "calibrated", "cost_fn": 8}),
    "blend": (World(150, 300, (1.5,) * 5), {"min_sensitivity": 0.8, "selector": "blend"}),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["mapie", "truth", "cost"])
    parser.add_argument("--trials", type=int, default=200)
    only, trials = vars(parser.parse_args()).values()
    if only in (None, "mapie"):
        header = ["limit", "populations", "rows", "broken as measured", "broken", "at worst"]
        print_table(
            [*header, "MAPIE broken", "given up", "MAPIE gives up", "ratio"],
            limit_rows(trials // 2),
        )
    if only in (None, "truth"):
        print_table(
            ["known truth", "broken as measured", "broken", "promised"],
            (
                [name, *(f"{share:.1%}" for share in breaches(world, options, 3 * trials))]
                for name, (world, options) in HARD_CASES.items()
            ),
        )
    if only in (None, "cost"):
        header = ["selector", "prior", "populations", "rows", "measured cost", "forecast cost"]
        print_table([*header, "by population", "cost covered", "saving covered"], cost_rows(trials))
