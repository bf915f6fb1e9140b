"""Lesson 2: the four steps of the ROCCH method, in the selection paper's three environments."""

from rocviz.core.conditions import Conditions
from rocviz.core.phrases import listed
from rocviz.core.roc.optimal import never_best
from rocviz.core.roc.sample import Sample
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.live.rules import Json
from rocviz.ui.learn.lessons import example
from rocviz.ui.learn.lessons.controls import Choice, Slider, stops
from rocviz.ui.learn.lessons.lesson import Lesson

ENVIRONMENTS = {"1": Conditions(0.5), "2": Conditions(0.25), "3": Conditions(0.5, cost_fn=2)}


def _least_cost(model: str, conditions: Conditions) -> float:
    sample = example.space().sample
    alone = ScoreSpace(Sample(sample.labels, {model: sample.scores[model]}))
    return conditions.expected_cost(*alone.rates(example.ROCCH.fit(alone, conditions)))


def _facts(_seed: int) -> Json:
    space = example.space()
    best_auc = max(space.models, key=lambda model: space.curves[model].auc)
    environments = []
    for name, conditions in ENVIRONMENTS.items():
        rule = example.ROCCH.fit(space, conditions)
        environments.append(
            {
                "name": name,
                "prior": conditions.prior,
                "fn": conditions.cost_fn,
                "fp": conditions.cost_fp,
                "slope": conditions.slope,
                "corner": example.corner(rule),
                "winner": rule.model,
                "outcome": "best AUC wins" if rule.model == best_auc else "best AUC loses",
                "costs": {model: _least_cost(model, conditions) for model in space.models},
            }
        )
    return example.facts() | {
        "environments": environments,
        "bestAuc": best_auc,
        "neverBest": listed(never_best(space.hull, space.models)),
    }


LESSON = Lesson(
    "hull",
    [
        Slider("step", "Step of the method", 1.0, stops(1, 4, 0.02)),
        Choice("environment", "Environment", "2", {name: name for name in ENVIRONMENTS}),
    ],
    _facts,
)
