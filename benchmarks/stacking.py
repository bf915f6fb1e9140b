"""`blend` beside scikit-learn's stacking, on the data sets that did not guide the method.

The splits, models, test sets and oracle are the headline study's. Each stack is told the true
prior and costs, as the selectors are, and flags where its probability makes a flag pay.
"""

from argparse import ArgumentParser
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from benchmarks.harness import print_table
from rocviz.core.conditions import METRICS, Conditions
from rocviz.data.catalog import load, names_in
from rocviz.learning.models import MODELS
from rocviz.learning.split import Split, split_rows
from rocviz.learning.training import Training
from rocviz.study.selection.presets import PRESETS
from rocviz.study.selection.summary import intervals

HELD_OUT = tuple(names_in("uci")[1::2])
"""The even-numbered sets of the paper's Table 2."""
CELL = ["dataset", "repeat", "prior_ratio", "cost_fn", "metric"]
SELECTORS = ("rocch", "norm-cost-min", "blend")


def on_log_odds():
    clipped = FunctionTransformer(lambda p: logit(np.clip(p, 0.01, 0.99)))
    return make_pipeline(clipped, LogisticRegression())


def stacks(study, training, parts):
    """Each stack's name, the stack, and the rows that it is fitted on."""
    fitted = [(name, training.fit(MODELS[name]).pipeline[-1]) for name in study.models]
    yield "stacking, same models", StackingClassifier(fitted, cv="prefit"), parts.validation
    yield (
        "stacking, same models, on log-odds",
        StackingClassifier(fitted, on_log_odds(), cv="prefit"),
        parts.validation,
    )
    both = np.concatenate((parts.train, parts.validation))
    yield "stacking, 5 folds and a refit", StackingClassifier(fitted, cv=5), both


def stacking_costs(study, unit, dataset):
    split, seed = study.splits[0], study.seed_of(unit.repeat)
    parts = split_rows(dataset.labels, Split.parse(split), seed)
    training = Training(dataset, parts.train, seed)
    features, labels = training.encoded, dataset.labels
    environments = list(study.environments(dataset, features, split, parts, seed))
    for name, stack, rows in stacks(study, training, parts):
        log_odds = stack.fit(features[rows], labels[rows]).decision_function(features[parts.test])
        evidence = log_odds - logit(labels[rows].mean())
        for environment in environments:
            test, place = environment.test, (unit.dataset, unit.repeat, environment.prior_ratio)
            for cost_fn in study.costs_fn:
                conditions = Conditions(environment.prior, cost_fn)
                for metric in METRICS:
                    flags = evidence[test.rows] >= np.log(conditions.under(metric).slope)
                    rates = flags[~test.labels].mean(), flags[test.labels].mean()
                    yield *place, cost_fn, metric, name, conditions.cost(metric, *rates)


def unit_regrets(study, unit):
    dataset = load(unit.dataset)
    ours = study.compute(unit, dataset)["results"]
    theirs = pd.DataFrame(stacking_costs(study, unit, dataset), columns=[*CELL, "selector", "cost"])
    theirs = theirs.merge(ours[[*CELL, "oracle_cost"]].drop_duplicates(CELL))
    theirs["regret"] = theirs["cost"] - theirs["oracle_cost"]
    return pd.concat((ours[ours["selector"].isin(SELECTORS)], theirs))


def table_rows(regrets):
    """Every data set counts the same, and the intervals are over data sets."""
    for metric in METRICS:
        rows = regrets[regrets["metric"] == metric]
        means = rows.groupby(["dataset", "selector"], sort=False)["regret"].mean().unstack()
        gaps = means.sub(means["blend"], axis="index")
        for name, gap in intervals(gaps, "gap").iterrows():
            against = (
                "{:+.4f} ({:+.4f} to {:+.4f})".format(*gap),
                f"{(gaps[name] > 0).sum()} of {len(gaps)}",
            )
            yield metric, name, f"{means[name].mean():.4f}", *(against if name != "blend" else "  ")


if __name__ == "__main__":
    PARSER = ArgumentParser(description=__doc__)
    PARSER.add_argument("--repeats", type=int, default=30)
    STUDY = replace(
        PRESETS["headline"].study,
        datasets=HELD_OUT,
        repeats=PARSER.parse_args().repeats,
        selectors=SELECTORS,
        mismatches=(),
    )
    REGRETS = pd.concat(unit_regrets(STUDY, unit) for unit in STUDY.units())
    HEADER = ["cost", "method", "mean regret", "above blend's (95% interval)", "blend is lower on"]
    print_table(HEADER, table_rows(REGRETS))
