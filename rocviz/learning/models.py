"""The models that rocviz can train. A new model is one entry in `MODELS`."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from rocviz.core.errors import InputError


@dataclass(frozen=True)
class Model:
    """A scikit-learn classifier with its defaults or a few `settings`, imported on first use.

    `name` goes in addresses, and `title` is what users and rules call it. A model that is not
    `encoded` takes the features as they are, categorical columns included.
    """

    name: str
    title: str
    module: str
    estimator: str
    encoded: bool = True
    settings: tuple[tuple[str, Any], ...] = ()

    def build(self, seed: int, rows: int) -> Any:
        estimator = getattr(import_module(self.module), self.estimator)(**dict(self.settings))
        defaults = estimator.get_params()
        if "random_state" in defaults:
            estimator.set_params(random_state=seed)
        if "n_neighbors" in defaults:
            estimator.set_params(n_neighbors=min(defaults["n_neighbors"], rows))
        return estimator


MODELS: dict[str, Model] = {
    model.name: model
    for model in (
        Model("lr", "logistic regression", "sklearn.linear_model", "LogisticRegression"),
        Model("knn", "k-nearest neighbours", "sklearn.neighbors", "KNeighborsClassifier"),
        Model("forest", "random forest", "sklearn.ensemble", "RandomForestClassifier"),
        Model("bayes", "naive Bayes", "sklearn.naive_bayes", "GaussianNB"),
        Model("boosting", "gradient boosting", "sklearn.ensemble", "GradientBoostingClassifier"),
        Model("tree", "decision tree", "sklearn.tree", "DecisionTreeClassifier"),
        Model(
            "c45",
            "C4.5 tree",
            "rocviz.learning",
            "C45Classifier",
            encoded=False,
            settings=(("laplace", True),),
        ),
    )
}
PAPER_MODELS = ("lr", "knn", "forest")


def model_named(name: str) -> Model:
    if name not in MODELS:
        raise InputError(f"There is no model {name!r}. Use one of: {', '.join(MODELS)}.")
    return MODELS[name]
