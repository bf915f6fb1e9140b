"""The selection study's settings, and its unit of work: one training set and all that follows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from itertools import groupby

import numpy as np
import pandas as pd

from rocviz.core.arrays import Floats
from rocviz.core.errors import InputError
from rocviz.core.methods.oracle import ORACLE
from rocviz.core.methods.selectors import SELECTORS, selector_named
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.data.catalog import names_in
from rocviz.data.dataset import Dataset
from rocviz.learning.label_shift import SHIFTS, Shifted
from rocviz.learning.models import MODELS, PAPER_MODELS, Model, model_named
from rocviz.learning.split import Parts, Split, split_rows
from rocviz.learning.training import Fit, Training, sample_of
from rocviz.study.estimates import Shape
from rocviz.study.plan import UPLOAD, Unit
from rocviz.study.selection.covariate import CovariateStudy
from rocviz.study.selection.environments import (
    Environment,
    Environments,
    derived_seed,
    factors,
)
from rocviz.study.selection.picks import (
    MISMATCH_COLUMNS,
    RATIO_AS_PRIOR,
    RESULT_COLUMNS,
    Picker,
    Row,
)

PLACE = ("dataset", "repeat", "split", "shift", "prior_ratio")
"""The columns that name a test set."""
TEST_SET_COLUMNS = (
    *("seed", "prior", "positives", "negatives", "impossible"),
    *("rows", "features", "categorical", "balance"),
)
MAX_PICKS = 50_000_000


def study_selectors() -> tuple[str, ...]:
    return (*SELECTORS, RATIO_AS_PRIOR)


@dataclass(frozen=True)
class SelectionStudy(Environments):
    """Gives the tables `results`, `mismatch` and `test_sets`. The oracle is always among them."""

    kind = "selection"

    costs_fn: tuple[float, ...] = (1.0, 1.5, 3.0)
    mismatches: tuple[float, ...] = (0.25, 0.5, 2.0, 4.0)
    models: tuple[str, ...] = PAPER_MODELS
    selectors: tuple[str, ...] = field(default_factory=study_selectors)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._settle("costs_fn", "FN cost", factors("FN cost", self.costs_fn))
        wrong = set(factors("mismatch", self.mismatches)) - {1.0}
        self._settle("mismatches", "mismatch", wrong, required=False)
        models = [self._model(name).name for name in self.models]
        self._settle("models", "model", models, [*MODELS, *self.own_models].index)
        selectors = [
            name if name in (RATIO_AS_PRIOR, *self.own_selectors) else selector_named(name).name
            for name in self.selectors
            if name != ORACLE
        ]
        order = [*study_selectors(), *self.own_selectors]
        self._settle("selectors", "selector", selectors, order.index)

        raw = [model.title for model in map(self._model, self.models) if not model.encoded]
        if raw and any(SHIFTS[shift].synthetic for shift in self.shifts):
            raise InputError(
                f"The {raw[0]} reads categories as they are, so it cannot score SMOTE's rows, "
                "which lie between categories. Use the random shift, or leave that model out."
            )
        test_sets = len(self.datasets) * self.repeats * len(self.splits) * self._tests_a_split
        if (picks := test_sets * self._picks_a_test) > MAX_PICKS:
            raise InputError(
                f"These settings make {picks:,} picks, and a run holds at most {MAX_PICKS:,}. "
                "Use fewer repeats, or fewer values of some factor."
            )

    @property
    def own_models(self) -> tuple[str, ...]:
        """Those of `models` that came from a caller of `run_study`."""
        return ()

    @property
    def own_selectors(self) -> tuple[str, ...]:
        return ()

    def _model(self, name: str) -> Model:
        return model_named(name)

    def _picker(self, validation: ScoreSpace, seed: int) -> Picker:
        return Picker(validation, self.selectors, self.mismatches, seed)

    def covariate_stage(self) -> CovariateStudy:
        """The second stage for these test sets. Costs, models and selectors play no part in it."""
        return CovariateStudy(**{f.name: getattr(self, f.name) for f in fields(Environments)})

    def units(self) -> list[Unit]:
        """A unit's `part` is its training share: splits with the same one share their models."""
        shares = sorted({Split.parse(split).train for split in self.splits})
        return [
            Unit(dataset, repeat, share)
            for repeat in range(self.repeats)
            for share in shares
            for dataset in self.datasets
        ]

    def compute(self, unit: Unit, dataset: Dataset) -> Mapping[str, pd.DataFrame]:
        seed = self.seed_of(unit.repeat)
        splits = {
            split: split_rows(dataset.labels, Split.parse(split), seed)
            for split in self._splits_of(unit)
        }
        training = Training(dataset, next(iter(splits.values())).train, seed)
        fits = [training.fit(self._model(name)) for name in self.models]
        environments = [
            (split, environment)
            for split, parts in splits.items()
            for environment in self.environments(dataset, training.encoded, split, parts, seed)
        ]
        synthetic = _synthetic_scores(fits, [environment for _, environment in environments])
        traits = _traits(dataset)

        results: list[Row] = []
        mismatch: list[Row] = []
        test_sets: list[Row] = []
        for split, of_split in groupby(environments, lambda pair: pair[0]):
            validation = ScoreSpace(sample_of(dataset, fits, splits[split].validation))
            picker = self._picker(validation, derived_seed(seed, split))
            for _, environment in of_split:
                ratio, prior, test = environment.prior_ratio, environment.prior, environment.test
                place = (unit.dataset, unit.repeat, split, environment.shift, ratio)
                if isinstance(test, str):
                    test_sets.append((*place, seed, prior, 0, 0, test, *traits))
                    continue
                positives = int(test.labels.sum())
                sizes = (positives, len(test.labels) - positives)
                test_sets.append((*place, seed, prior, *sizes, "", *traits))
                space = _test_space(fits, splits[split], test, synthetic.get(test))
                picked, misled = picker.rows(space, ratio, prior, self.costs_fn)
                results += (place + row for row in picked)
                mismatch += (place + row for row in misled)
        return {
            "results": pd.DataFrame(results, columns=[*PLACE, *RESULT_COLUMNS]),
            "mismatch": pd.DataFrame(mismatch, columns=[*PLACE, *MISMATCH_COLUMNS]),
            "test_sets": pd.DataFrame(test_sets, columns=[*PLACE, *TEST_SET_COLUMNS]),
        }

    def seconds(self, unit: Unit, upload: Dataset | None) -> float:
        shape, splits = Shape.of(unit.dataset, upload), self._splits_of(unit)
        shifted = [self.shifting(shape, split) for split in splits]
        trained = shape.rows * unit.part / 100
        scored = shape.rows - trained + sum(rows for _, rows in shifted)
        known = [None if name in self.own_models else name for name in self.models]
        fitting = sum(shape.model(name, trained, scored) for name in known)
        a_test = 0.004 + 1e-7 * shape.rows * len(self.models) + 1e-5 * self._picks_a_test
        testing = len(splits) * self._tests_a_split * a_test
        return shape.handling() + fitting + sum(seconds for seconds, _ in shifted) + testing

    def sure_tables(self) -> tuple[str, ...]:
        """Only a test set that is not shifted is sure to exist."""
        if 1 not in self.prior_ratios:
            return ("test_sets",)
        misled = self.mismatches and self.selectors != (RATIO_AS_PRIOR,)
        return ("test_sets", "results", "mismatch") if misled else ("test_sets", "results")

    def describe(self) -> str:
        groups = {"UCI": names_in("uci"), "simulated": names_in("simulated")}
        named = (
            f"{len(names)} {g} sets" for g, names in groups.items() if names == [*self.datasets]
        )
        data = next(named, f"{len(self.datasets)} data sets")
        if len(self.datasets) == 1:
            data = "your table" if self.datasets == (UPLOAD,) else self.datasets[0]
        splits = self.splits[0] if len(self.splits) == 1 else f"{len(self.splits)} splits"
        shifts = SHIFTS[self.shifts[0]].title if len(self.shifts) == 1 else "both shifts"
        return f"{data}, {self.repeats} repeat{'s' * (self.repeats > 1)}, {splits}, {shifts}"

    def _splits_of(self, unit: Unit) -> list[str]:
        return [split for split in self.splits if split.startswith(f"{unit.part}/")]

    @property
    def _tests_a_split(self) -> int:
        return len(self.shifts) * len(self.prior_ratios)

    @property
    def _picks_a_test(self) -> int:
        return 2 * len(self.costs_fn) * (len(self.selectors) + 1) * (len(self.mismatches) + 1)


def _traits(dataset: Dataset) -> Row:
    categorical = sum(isinstance(kind, pd.CategoricalDtype) for kind in dataset.features.dtypes)
    return len(dataset), dataset.features.shape[1], categorical, dataset.prior


def _synthetic_scores(
    fits: Sequence[Fit], environments: Sequence[Environment]
) -> dict[Shifted, Sequence[Floats]]:
    """Each model's scores of each test set's synthetic rows, from one call to each model."""
    tests = [e.test for e in environments if isinstance(e.test, Shifted) and len(e.test.synthetic)]
    if not tests:
        return {}
    rows = np.concatenate([test.synthetic for test in tests])
    ends = np.cumsum([len(test.synthetic) for test in tests[:-1]], dtype=int)
    by_model = [np.split(fit.pipeline[-1].predict_proba(rows)[:, 1], ends) for fit in fits]
    return dict(zip(tests, zip(*by_model, strict=True), strict=True))


def _test_space(
    fits: Sequence[Fit], parts: Parts, test: Shifted, synthetic: Sequence[Floats] | None
) -> ScoreSpace:
    """Real rows keep the score that they were given once."""
    rows = parts.test[test.rows]
    scores = [fit.scores[rows] for fit in fits]
    if synthetic is not None:
        scores = [np.concatenate(pair) for pair in zip(scores, synthetic, strict=True)]
    titles = (fit.model.title for fit in fits)
    return ScoreSpace(Sample(test.labels, dict(zip(titles, scores, strict=True))))
