"""One outer fold: run the wrappers on half of the rows, and judge every line on the other half."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rocviz.core.arrays import Bools, Floats, Ints
from rocviz.learning.c45.columns import Columns
from rocviz.learning.losses import MEASURES, Tally
from rocviz.learning.resampling.grid import Level
from rocviz.learning.resampling.search import Choice, Search
from rocviz.study.sampling.design import (
    DELETION,
    INNER_FOLDS,
    LINES,
    NEIGHBOURS,
    PAPER_LINES,
    PRIORS,
    REWEIGHTING,
    WRAPPERS,
    Line,
)


@dataclass(frozen=True, eq=False)
class Predictions:
    """A tree's probability at each node, and the node that each test row reached."""

    probabilities: Floats
    nodes: Ints

    def tally(self, labels: Bools, rows: Ints | slice = slice(None)) -> Tally:
        return Tally.of(self.probabilities, self.nodes[rows], labels[rows])


def fold_tables(
    columns: Columns, labels: Bools, test: Bools, rng: np.random.Generator
) -> dict[str, pd.DataFrame]:
    """The fold's `results`, `paths` and `tallies`. Only finished trees see the `test` rows."""
    search = Search(
        columns.take(~test), labels[~test], folds=INNER_FOLDS, neighbours=NEIGHBOURS, rng=rng
    )
    choices = {
        line: search.choose(line.method, laplace=line.leaves == "laplace") for line in WRAPPERS
    }
    levels = {line: choices[line].level if line in choices else Level() for line in PAPER_LINES}
    trees = {level: search.whole.tree(level) for level in set(levels.values())}
    test_columns = columns.take(test)
    nodes = {level: tree.apply(test_columns) for level, tree in trees.items()}
    predictions = {
        line: Predictions(
            trees[level].probabilities(laplace=line.leaves == "laplace"), nodes[level]
        )
        for line, level in levels.items()
    }
    natural = float(labels[~test].mean())
    tallies = {line: said.tally(labels[test]) for line, said in predictions.items()}
    return {
        "results": _results(predictions, tallies, labels[test], natural, rng),
        "paths": _paths(choices),
        "tallies": _tallies(tallies, natural),
    }


def delete_to_prior(labels: Bools, prior: float, rng: np.random.Generator) -> Ints:
    """All rows of one class, and a random few of the other: at least one, and nearest `prior`."""
    whole, thinned, odds = np.flatnonzero(labels), np.flatnonzero(~labels), (1 - prior) / prior
    if prior < labels.mean():
        whole, thinned, odds = thinned, whole, 1 / odds
    kept = rng.choice(thinned, max(round(len(whole) * odds), 1), replace=False)
    return np.concatenate([whole, kept])


def _results(
    predictions: dict[Line, Predictions],
    tallies: dict[Line, Tally],
    labels: Bools,
    natural: float,
    rng: np.random.Generator,
) -> pd.DataFrame:
    records = []
    for prior in PRIORS:
        rows = delete_to_prior(labels, prior, rng)  # the same for every line
        thinned = {line: said.tally(labels, rows) for line, said in predictions.items()}
        for evaluation, by_line in ((DELETION, thinned), (REWEIGHTING, tallies)):
            for line in LINES:
                tally = by_line[line.fitted]
                measures = line.measures(
                    tally, trained=natural, prior=prior, reweight=evaluation == REWEIGHTING
                )
                counts = tally.positives.sum(), tally.negatives.sum()
                records.append((*line, evaluation, prior, natural, *measures, *counts))
    names = ["evaluation", "prior", "natural_prior", *MEASURES, "positives", "negatives"]
    return pd.DataFrame(records, columns=[*Line._fields, *names])


def _paths(choices: dict[Line, Choice]) -> pd.DataFrame:
    records = [
        (*line, step, *level, score, level == choice.level)
        for line, choice in choices.items()
        for step, (level, score) in enumerate(choice.path.items())
    ]
    return pd.DataFrame(records, columns=[*Line._fields, "step", *Level._fields, "score", "chosen"])


def _tallies(tallies: dict[Line, Tally], natural: float) -> pd.DataFrame:
    """Enough to measure any line exactly at any prior, later."""
    records = [
        (*line, natural, *counts)
        for line, tally in tallies.items()
        for counts in zip(tally.probabilities, tally.positives, tally.negatives, strict=True)
    ]
    names = ["natural_prior", "probability", "positives", "negatives"]
    return pd.DataFrame(records, columns=[*Line._fields, *names])
