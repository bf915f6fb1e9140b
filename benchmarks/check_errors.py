"""How often a check fails where nothing has changed, and how small a change it catches.

Validation rows and 10,000 new rows are drawn from the same real scores. `--runs N` sets the runs
behind each figure.
"""

import json
import sys
from dataclasses import asdict
from itertools import cycle, islice

import numpy as np

import rocviz
from benchmarks.harness import print_table
from benchmarks.populations import population
from rocviz.core.limits import Limits
from rocviz.decision.library import decision_from_json

POPULATIONS = ("adult", "satimage", "german-credit", "credit-approval")
SIZES, NEW_ROWS = (300, 10_000), 10_000
SPLITS = {1: None, 50: np.datetime64("2022-01") + np.arange(NEW_ROWS) % 50}
CHANGES = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0)


def at_its_limits(decision, truth):
    """The hardest case for limits: three that the rule meets with no room at all."""
    fpr, tpr = truth.true_rates(decision.pick.rule)
    limits = Limits(tpr, fpr, max_flag_rate=truth.prior * tpr + (1 - truth.prior) * fpr)
    return decision_from_json(
        json.dumps(decision.to_dict() | {"limits": asdict(limits) | {"binding": []}})
    )


def as_first_released(decision):
    record = decision.to_dict()
    return decision_from_json(
        json.dumps({k: v for k, v in record.items() if k not in ("forecast", "binned_scores")})
    )


def decisions(rows, runs, seed):
    rng = np.random.default_rng([seed, rows])
    for truth in islice(cycle(map(population, POPULATIONS)), runs):
        yield truth, rocviz.select(*truth.draw(rng, rows), cost_fn=3), rng


def false_alarms(rows, runs):
    failed = {}
    for truth, decision, rng in decisions(rows, runs, seed=0):
        labels, scores = truth.draw(rng, NEW_ROWS)
        cases = {
            "labels, a cost": (decision, labels),
            "labels, a cost, three limits just met": (at_its_limits(decision, truth), labels),
            "labels, a record without a forecast": (as_first_released(decision), labels),
            "no labels": (decision, None),
        }
        for case, (judged, known) in cases.items():
            checks = [judged.check(known, scores, by=by) for by in SPLITS.values()]
            outcome = [not check.passed for check in checks] + [checks[0].cause.kind == "scores"]
            failed.setdefault(case, []).append(outcome)
    for case, outcomes in failed.items():
        yield rows, case, *(f"{share:.1%}" for share in np.mean(outcomes, axis=0))


def changed(truth, rule, what, change, rng):
    """New rows in which one share has moved by `change` of itself."""
    flags, labels = rule.flags(truth.scores, len(truth.labels)), truth.labels
    (fpr, tpr), prior = truth.true_rates(rule), truth.prior
    tpr *= 1 - min(change, 1) * (what == "sensitivity falls")
    fpr = min(fpr * (1 + change * (what == "FPR rises")), 1)
    if what.startswith("flag rate"):
        fpr, tpr = (rate * max(1 - change, 0) for rate in (fpr, tpr))
    cells = 2 * labels + flags
    shares = np.array([(1 - prior) * (1 - fpr), (1 - prior) * fpr, prior * (1 - tpr), prior * tpr])
    chances = shares[cells] / np.bincount(cells, minlength=4)[cells]
    drawn = rng.choice(len(labels), NEW_ROWS, p=chances / chances.sum())
    scores = {model: truth.scores[model][drawn] for model in rule.models}
    return None if what.startswith("flag rate") else labels[drawn], scores


def smallest_caught(rows, runs):
    made = [each for each in decisions(rows, runs, seed=1) if each[1].pick.rule.models]

    def is_caught(what, change):
        misses = 0
        for truth, decision, rng in made:
            misses += decision.check(*changed(truth, decision.pick.rule, what, change, rng)).passed
            if misses > 0.2 * len(made):
                return False
        return True

    for what in ("sensitivity falls", "FPR rises", "flag rate falls, no labels"):
        found = next((change for change in CHANGES if is_caught(what, change)), None)
        yield rows, what, f"{found:.0%}" if found else f"over {CHANGES[-1]:.0%}"


def main():
    runs = int(sys.argv[sys.argv.index("--runs") + 1]) if "--runs" in sys.argv else 300
    print(f"Unchanged data, {runs} runs each\n")
    print_table(
        ["validation rows", "check", "fails, 1 period", "fails, 50 periods", "blames the scores"],
        (row for size in SIZES for row in false_alarms(size, runs)),
    )
    print_table(
        ["validation rows", "change", "smallest caught in 80% of runs, as a share of itself"],
        (row for size in SIZES for row in smallest_caught(size, runs // 3)),
    )


if __name__ == "__main__":
    main()
