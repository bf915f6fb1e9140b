"""Costs for each case, on the four data sets that ship in empulse, and the time at a million rows.

It takes about five CPU-minutes. empulse is not among rocviz's dependencies: `pip install empulse`.
"""

import argparse
import warnings
from functools import partial

import numpy as np
import pandas as pd
from joblib import Memory
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rocviz
from benchmarks.harness import print_table, seconds
from rocviz.paths import home

DATA = {
    "bank marketing": "load_upsell_bank_telemarketing",
    "PAKDD credit": "load_credit_scoring_pakdd",
    "VUB credit": "load_vub_credit_scoring",
    "TV churn": "load_churn_tv_subscriptions",
}


class Given(ClassifierMixin, BaseEstimator):
    """A fitted model whose one feature is its own score."""

    def fit(self, X, y):
        self.classes_ = np.array([0, 1])
        return self

    def predict_proba(self, X):
        return np.column_stack([1 - X[:, 0], X[:, 0]])

    def predict(self, X):
        return (X[:, 0] > 0.5).astype(int)


def _scored(name):
    """Three models fitted on 40% of the rows; the others' labels, scores and four costs."""
    import sympy
    from empulse import datasets

    data = getattr(datasets, DATA[name])(backend=pd)
    features, labels = pd.get_dummies(data.data).to_numpy(float), np.asarray(data.target, bool)
    trained = np.random.default_rng(0).random(len(labels)) < 0.4
    models = {
        "lr": make_pipeline(StandardScaler(), LogisticRegression(max_iter=500)),
        "forest": RandomForestClassifier(random_state=0),
        "boosting": HistGradientBoostingClassifier(random_state=0),
    }
    scores = {
        model: fit.fit(features[trained], labels[trained]).predict_proba(features[~trained])[:, 1]
        for model, fit in models.items()
    }
    # empulse states each cost as a formula. These are its default rates.
    values = {"r": 0.02463333, "d": 0.25, "c": 1.0, "lgd": 0.75} | data.instance_costs
    costs = {}
    for kind in ("fn", "fp", "tp", "tn"):
        formula = sympy.sympify(getattr(data.cost_matrix, f"{kind}_cost"))
        symbols = list(formula.free_symbols)
        cost = sympy.lambdify(symbols, formula)(*(values[str(symbol)] for symbol in symbols))
        costs[f"cost_{kind}"] = (cost * np.ones(len(labels)))[~trained]
    return labels[~trained], scores, costs


def population(name):
    return Memory(home() / "benchmarks", verbose=0).cache(_scored)(name)


def at(rows, columns):
    return {name: values[rows] for name, values in columns.items()}


def mean_cost(flags, labels, costs, prior=None):
    each = np.where(
        labels,
        np.where(flags, costs["cost_tp"], costs["cost_fn"]),
        np.where(flags, costs["cost_fp"], costs["cost_tn"]),
    )
    return (
        each.mean()
        if prior is None
        else prior * each[labels].mean() + (1 - prior) * each[~labels].mean()
    )


def worth_a_flag(chances, costs):
    gain, loss = costs["cost_fn"] - costs["cost_tp"], costs["cost_fp"] - costs["cost_tn"]
    return chances * gain > (1 - chances) * loss


def platt_flags(labels, scores, new_scores, new_costs):
    """Logistic regression on the log-odds of the score."""

    def logit(chances):
        return np.log((chances + 1e-3) / (1.001 - chances))[:, None]

    fit = LogisticRegression(C=1e6).fit(logit(scores), labels)
    return worth_a_flag(fit.predict_proba(logit(new_scores))[:, 1], new_costs)


def empulse_flags(labels, scores, new_scores, new_costs):
    from empulse.models import CSThresholdClassifier

    model = CSThresholdClassifier(FrozenEstimator(Given().fit(None, None)), random_state=0)
    named = {f"{name[-2:]}_cost": values for name, values in new_costs.items()}
    with warnings.catch_warnings(action="ignore"):
        model.fit(scores[:, None], labels.astype(int), fp_cost=1, fn_cost=1)
        return model.predict(new_scores[:, None], **named).astype(bool)


def held_out_costs(name, seed):
    """A third of the scored rows choose the rule, and the others judge it."""
    labels, scores, costs = population(name)
    seen = np.random.default_rng(seed).random(len(labels)) < 1 / 3
    own, new, new_costs = at(seen, scores), at(~seen, scores), at(~seen, costs)
    best = max(scores, key=lambda model: roc_auc_score(labels[seen], own[model]))
    decision = rocviz.select(labels[seen], own, **at(seen, costs))
    capped = decision.under(max_flag_rate=0.05)
    flags = [
        decision.baselines["threshold"].rule.flags(new, len(new[best])),
        empulse_flags(labels[seen], own[best], new[best], new_costs),
        platt_flags(labels[seen], own[best], new[best], new_costs),
        decision.predict(new, **new_costs),
        decision.under(selector="blend").predict(new, **new_costs),
        np.zeros(len(new[best]), bool),
        capped.baselines["threshold"].rule.flags(new, len(new[best])),
        capped.predict(new, **new_costs),
    ]
    return [mean_cost(each, labels[~seen], new_costs) for each in flags]


def cost_rows(seeds):
    for name in DATA:
        single, *rules, nobody, capped_single, capped = np.mean(
            [held_out_costs(name, s) for s in seeds], axis=0
        )
        rival = min(rules[:2])
        ours = [f"{cost:.4g} ({cost / rival - 1:+.1%})" for cost in rules[2:]]
        yield [
            name,
            *(f"{cost:.4g}" for cost in (single, *rules[:2])),
            *ours,
            (nobody - capped) / (nobody - capped_single),
        ]


def coverage_rows(trials):
    for name in DATA:
        labels, scores, costs = population(name)
        for size in (300, 3000):
            rng, found = np.random.default_rng(size), []
            for _ in range(trials):
                rows = rng.integers(len(labels), size=size)
                decision = rocviz.select(
                    labels[rows], at(rows, scores), prior=labels.mean(), **at(rows, costs)
                )
                flags = decision.predict(scores, **costs)
                truth, (low, high) = (
                    mean_cost(flags, labels, costs),
                    decision.forecast.intervals["expected_cost"],
                )
                found.append(
                    [
                        truth,
                        decision.pick.expected_cost,
                        decision.forecast.expected_cost,
                        low <= truth <= high,
                    ]
                )
            truth, measured, forecast, covered = np.mean(found, axis=0)
            yield [
                name,
                size,
                f"{measured / truth - 1:+.1%}",
                f"{forecast / truth - 1:+.1%}",
                f"{covered:.1%}",
            ]


def speed_rows():
    """scikit-learn calibrates each model, applies the formula, and keeps the cheapest."""
    for size, models in ((10_000, 3), (1_000_000, 1), (1_000_000, 3)):
        rng = np.random.default_rng(size)
        labels, amounts = rng.random(size) < 0.05, rng.lognormal(4, 1.5, size)
        scores = {
            f"m{k}": 1 / (1 + np.exp(3 - 1.5 * labels - rng.normal(size=size)))
            for k in range(models)
        }
        costs = {"cost_fn": amounts, "cost_fp": 4, "cost_tp": 4, "cost_tn": 0}

        def theirs(labels=labels, scores=scores, costs=costs):
            found = []
            for values in scores.values():
                calibrated = CalibratedClassifierCV(FrozenEstimator(Given().fit(None, None)))
                chances = calibrated.fit(values[:, None], labels.astype(int)).predict_proba(
                    values[:, None]
                )[:, 1]
                found.append(mean_cost(worth_a_flag(chances, costs), labels, costs))
            return min(found)

        baseline, ours = seconds(theirs), seconds(partial(rocviz.select, labels, scores, **costs))
        yield [size, models, 1000 * baseline, 1000 * ours, baseline / ours]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["cost", "coverage", "speed"])
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument(
        "--first-seed", type=int, default=100, help="seeds 0 to 39 guided the method"
    )
    only, trials, first = vars(parser.parse_args()).values()
    if only in (None, "cost"):
        header = ["data", "one threshold", "empulse", "Platt", "rocviz", "with blend"]
        print_table(
            [*header, "times saved at 5% capacity"], cost_rows(range(first, first + trials // 2))
        )
    if only in (None, "coverage"):
        print_table(
            ["data", "rows", "measured cost", "forecast cost", "covered"], coverage_rows(trials)
        )
    if only in (None, "speed"):
        print_table(
            ["rows", "models", "scikit-learn ms", "rocviz ms", "times faster"], speed_rows()
        )
