"""`RuleClassifierCV` beside scikit-learn's `TunedThresholdClassifierCV`, on the same folds.

    python -m benchmarks.estimator cost    # about 2 CPU-minutes; fetches seven small data sets
    python -m benchmarks.estimator time

Both get 60% of a table, at most 1,000 rows, and are judged on the rest. Hindsight is the cheapest
threshold of any of the refitted models on those other rows. scikit-learn tunes each model in turn.
"Chosen" takes the model with its best cross-validated cost, as a user would; "luckiest" takes the
one that then did best on that table's other rows, which no user can.
"""

import argparse
from functools import partial

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer, roc_curve
from sklearn.model_selection import StratifiedKFold, TunedThresholdClassifierCV
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.harness import print_table, seconds
from benchmarks.replayed_fits import TREES, draw, models_of, table
from rocviz import RuleClassifierCV

BUNDLED = [
    "banknote-authentication",
    "credit-approval",
    "german-credit",
    "spambase",
    "heart-disease",
    "parkinsons",
    "habermans-survival",
    "mushroom",
    "ionosphere",
    "tic-tac-toe",
    "adult",
    "pendigits",
    "satimage",
]
HELD_OUT = [
    "australian-credit",
    "audit",
    "heart-failure",
    "raisin",
    "climate-model-crashes",
    "oil",
    "mammography",
    "breast-cancer",
    "digits",
]
"""Set aside before the estimator was written."""
CONDITIONS = ((None, 1), (None, 5), (0.1, 5))
"""The prior (None for the table's own) and the cost of a miss. A false alarm costs 1."""


def cost_of(labels, flags, prior, cost_fn):
    flags = np.asarray(flags, bool)
    return prior * cost_fn * (~flags[labels]).mean() + (1 - prior) * flags[~labels].mean()


def one_draw(name, seed):
    """For each condition: hindsight's cost, rocviz's, the chosen model's, and each model's."""
    size = min(1000, int(0.6 * len(table(name))))
    (X, y), folds, (new, truth) = draw(name, size, seed)
    ours = RuleClassifierCV(models_of(name), cv=folds).fit(X, y)
    curves = [roc_curve(truth, scores)[:2] for scores in ours.model_scores(new).values()]
    fpr, tpr = np.hstack(curves)
    for prior, cost_fn in CONDITIONS:
        prior = prior or y.mean()
        cost = partial(cost_of, prior=prior, cost_fn=cost_fn)
        scoring = make_scorer(cost_of, greater_is_better=False, prior=prior, cost_fn=cost_fn)
        tuned = [
            TunedThresholdClassifierCV(model, scoring=scoring, cv=folds).fit(X, y)
            for model in models_of(name).values()
        ]
        theirs = [cost(truth, each.predict(new)) for each in tuned]
        yield (
            np.min(prior * cost_fn * (1 - tpr) + (1 - prior) * fpr),
            cost(truth, ours.under(prior=prior, cost_fn=cost_fn).predict(new)),
            theirs[np.argmax([each.best_score_ for each in tuned])],
            *theirs,
        )


def cost_rows(names, repeats):
    means, draws = [], []
    for name in names:
        costs = np.array([list(one_draw(name, seed)) for seed in range(repeats)]).mean(axis=1)
        hindsight, ours, chosen, *each = costs.mean(axis=0)
        means.append((hindsight, ours - hindsight, chosen - hindsight, min(each) - hindsight))
        draws.append(costs[:, 1:3] - costs[:, :1])
        yield name, *(f"{value:.4f}" for value in means[-1])
    hindsight, ours, chosen, luckiest = np.mean(means, axis=0)
    yield "**mean**", *(f"{value:.4f}" for value in (hindsight, ours, chosen, luckiest))
    own, other = np.mean(draws, axis=0).T
    error = np.std(own - ours / chosen * other, ddof=1) / chosen / np.sqrt(repeats)
    yield (
        "**rocviz's share**",
        "",
        "",
        f"{ours / chosen:.2f} ± {error:.2f}",
        f"{ours / luckiest:.2f}",
    )
    wins = [sum(row[1] < row[column] for row in means) for column in (2, 3)]
    yield "**rocviz is cheaper on**", "", "", *(f"{won} of {len(names)}" for won in wins)


def time_rows():
    lr = {"lr": LogisticRegression()}
    forest = RandomForestClassifier(TREES, random_state=0)
    three = lr | {"knn": KNeighborsClassifier(), "forest": forest}
    for rows, models in ((300, lr), (300, three), (3_000, lr), (3_000, three), (300_000, lr)):
        rng = np.random.default_rng(0)
        X = rng.normal(size=(rows, 12))
        y = X[:, :4].sum(axis=1) + rng.logistic(size=rows) > 2
        folds = StratifiedKFold(5, shuffle=True, random_state=0)
        scoring = make_scorer(cost_of, greater_is_better=False, prior=0.1, cost_fn=5)
        ours = [RuleClassifierCV(models, prior=0.1, cost_fn=5, cv=folds)]
        theirs = [TunedThresholdClassifierCV(m, scoring=scoring, cv=folds) for m in models.values()]
        own, other = (seconds(partial(_fit_all, each, X, y), repeats=5) for each in (ours, theirs))
        change = partial(ours[0].under, prior=0.02)
        yield rows, ", ".join(models), own, other, own / other, seconds(change)


def _fit_all(estimators, X, y):
    for estimator in estimators:
        estimator.fit(X, y)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["cost", "time"])
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--bundled", action="store_true", help="leave out the held-out sets")
    arguments = parser.parse_args()
    if arguments.table == "time":
        header = ["Rows", "Models", "rocviz, s", "scikit-learn", "Ratio", "`under`, s"]
        print_table(header, time_rows())
        return
    for title, names in [("Bundled", BUNDLED), ("Held out", HELD_OUT)][: 2 - arguments.bundled]:
        header = [title, "Hindsight", "rocviz above it", "scikit-learn, chosen", "luckiest"]
        print_table(header, cost_rows(names, arguments.repeats))


if __name__ == "__main__":
    main()
