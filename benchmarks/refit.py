"""Whether the forecast and the limits hold for the refitted models, which nobody has scored.

    python -m benchmarks.refit    # about 6 CPU-minutes; fetches one small data set

`RuleClassifierCV` gets 300 or 1,000 rows of a table. The thousands left over are the population.
Without its corrections, it would be `select` on the scores of `cross_val_predict`.
"""

import argparse
from contextlib import suppress
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from benchmarks.harness import print_table
from benchmarks.replayed_fits import draw, models_of, table
from rocviz import InputError, RuleClassifierCV, select
from rocviz.learning.training import Training

CASES = ((300, False), (1000, False), (1000, True))
GUIDING = ("spambase", "adult", "pendigits", "satimage", "mammography", "hastie", "clouds")
HELD_OUT = ("friedman", "blobs", "moons")
LIMITS = {
    "sensitivity 80%": ({"min_sensitivity": 0.8}, lambda fpr, tpr, ppv: tpr < 0.8),
    "FPR 5%": ({"max_fpr": 0.05}, lambda fpr, tpr, ppv: fpr > 0.05),
    "FPR 20%": ({"max_fpr": 0.2}, lambda fpr, tpr, ppv: fpr > 0.2),
    "PPV 60%": ({"min_ppv": 0.6}, lambda fpr, tpr, ppv: ppv < 0.6),
}


def true_rates(flags, truth):
    return flags[~truth].mean(), flags[truth].mean(), truth[flags].mean() if flags.any() else 1


def decisions(name, size, seed, penalised):
    """The decision without and with the corrections, and the population's scores and labels."""
    (X, y), folds, (new, truth) = draw(name, size, seed)
    models = models_of(name)
    if penalised:
        features = encoded(name)
        X, new, models = features[X[:, 0]], features[new[:, 0]], {"lr": LogisticRegression(C=0.001)}
    model = RuleClassifierCV(models, cv=folds, prior=truth.mean()).fit(X, y)
    unseen = {
        title: cross_val_predict(each, X, y, cv=folds, method="predict_proba")
        for title, each in models.items()
    }
    plain = select(y, unseen, selector="blend", prior=truth.mean())
    return {"no": plain, "yes": model.decision_}, model.model_scores(new), truth


@cache
def encoded(name):
    return Training(table(name), np.arange(len(table(name))), 0).encoded


def judge(decision, scores, truth):
    priced = decision.under(cost_fn=5)
    forecast, (fpr, tpr, _) = priced.forecast, true_rates(priced.predict(scores), truth)
    cost = forecast.conditions.expected_cost(fpr, tpr)
    found = {"forecast": forecast.expected_cost, "true": cost}
    for rate, value in (("tpr", tpr), ("fpr", fpr), ("expected_cost", cost)):
        low, high = forecast.intervals[rate]
        found[rate] = low - 1e-12 <= value <= high + 1e-12
    for title, (limit, is_broken) in LIMITS.items():
        with suppress(InputError):  # no rule meets the limit, even as measured
            limited = decision.under(**limit)
            if limited.guarantee.guaranteed:
                found[title] = is_broken(*true_rates(limited.predict(scores), truth))
    return found


def rows_for(groups, repeats):
    for (group, names), (size, penalised) in product(groups, CASES):
        found = []
        for name, seed in product(names, range(repeats)):
            both, scores, truth = decisions(name, size, seed, penalised)
            found += [{"name": name, "by": by} | judge(d, scores, truth) for by, d in both.items()]
        for corrected, own in pd.DataFrame(found).groupby("by"):
            costs = own.groupby("name")[["forecast", "true"]].mean()
            yield (
                group,
                f"{size:,}, {'one penalised model' if penalised else 'three models'}",
                corrected,
                f"{(costs['forecast'] / costs['true']).mean() - 1:+.1%}",
                *(f"{own[rate].mean():.0%}" for rate in ("tpr", "fpr", "expected_cost")),
                *(f"{own[title].mean():.1%} of {own[title].count()}" for title in LIMITS),
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=24)
    parser.add_argument("--guiding", action="store_true", help="leave out the held-out tables")
    arguments = parser.parse_args()
    groups = [("guiding", GUIDING), ("held out", HELD_OUT)][: 2 - arguments.guiding]
    header = [
        "Tables",
        "Rows",
        "Corrected",
        "Forecast cost is off by",
        "TPR covered",
        "FPR",
        "Cost",
    ]
    header += [f"{title} broken" for title in LIMITS]
    print_table(header, rows_for(groups, arguments.repeats))


if __name__ == "__main__":
    main()
