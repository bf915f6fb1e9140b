"""A rule as Python and as SQL. Both flag exactly the rows that `Rule.flags` does.

Models' names appear only inside quoted strings and identifiers, never in comments.
"""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from itertools import pairwise
from math import isinf
from sys import float_info
from textwrap import fill

from rocviz.core.errors import InputError
from rocviz.core.rules.base import Rule, ScoreRule
from rocviz.core.rules.blend import BlendRule, Term
from rocviz.core.rules.classifier import ClassifierRule
from rocviz.core.rules.constant import FLAG_EVERYBODY

_HEAD = '''\
def flag(scores):
    """Which cases to flag. `scores` holds each model's scores by name, as a DataFrame does."""
'''
_READ = """\
score = np.asarray(scores[{model}], dtype=np.float64)
if np.isnan(score).any():
    raise ValueError("A score is missing.")
"""
_ADD_POINTS = """\
knots, points = np.array(knots), np.array(points)
gradients = np.append(np.diff(points) / np.diff(knots), 0.0)
score = score.clip(knots[0], knots[-1])
piece = knots[1:].searchsorted(score, "right")
total = total + ((score - knots[piece]) * gradients[piece] + points[piece])
"""
_SCALE = 2**62


def python_code(rule: Rule, models: Sequence[str]) -> str:
    """A module with one function, `flag(scores)`. A named rule counts the cases in `models`."""
    _require_scores(rule)
    tables = ""
    if not isinstance(rule, ScoreRule):
        verdict = rule == FLAG_EVERYBODY
        body = f"return np.full(np.shape(scores[{models[0]!r}]), {verdict})\n"
    elif not isinstance(rule, BlendRule):
        body = _READ.format(model=repr(rule.model))
        body += f"return score {rule.operator} {_python_number(rule.threshold)}\n"
    else:
        tables = "\n# Each model's score earns points, along straight lines between these.\n"
        tables += f"POINTS = {{\n{''.join(map(_python_table, rule.blend.terms))}}}\n"
        body = "total = 0.0\nfor model, (knots, points) in POINTS.items():\n"
        body += _indented(_READ.format(model="model") + _ADD_POINTS)
        body += f"return total {rule.operator} {_python_number(rule.threshold)}\n"
    return f"import numpy as np\n{tables}\n\n{_HEAD}{_indented(body)}"


def sql_code(rule: Rule) -> str:
    """An expression that is 1 for a flag, 0 for none, and NULL where a score is NULL."""
    _require_scores(rule)
    if not isinstance(rule, ScoreRule):
        return f"CASE WHEN 1 = {int(rule == FLAG_EVERYBODY)} THEN 1 ELSE 0 END\n"
    if not isinstance(rule, BlendRule):
        value = _sql_score(rule.models[0])
    else:
        value = "\n    + ".join(map(_sql_points, rule.blend.terms)) + "\n   "
    operator, threshold = str(rule.operator), rule.threshold
    if isinf(threshold):  # which SQL cannot write
        operator, threshold = operator[0], float_info.max * (1 if threshold > 0 else -1)
    missing = " OR ".join(f"{_sql_name(model)} IS NULL" for model in rule.models)
    return (
        f"CASE\n  WHEN {missing} THEN NULL\n"
        f"  WHEN {value} {operator} {_sql_number(threshold)} THEN 1\n  ELSE 0\nEND\n"
    )


def _require_scores(rule: Rule) -> None:
    if isinstance(rule, ClassifierRule):
        raise InputError(
            f"There is no code to export: the rule is the classifier {rule.model!r} as it is, "
            "with no score or threshold. Run that classifier itself."
        )


def _indented(code: str) -> str:
    return "".join(f"    {line}\n" for line in code.removesuffix("\n").split("\n"))


def _python_number(value: float) -> str:
    return repr(float(value)).replace("inf", "np.inf")


def _python_table(term: Term) -> str:
    rows = (
        fill(
            f"[{', '.join(map(_python_number, values))}],",
            width=96,
            initial_indent=" " * 8,
            subsequent_indent=" " * 9,
            break_on_hyphens=False,
        )
        for values in (term.scores, term.points)
    )
    return f"    {term.model!r}: (\n" + "\n".join(rows) + "\n    ),\n"


def _sql_name(model: str) -> str:
    return '"' + model.replace('"', '""') + '"'


def _sql_score(model: str) -> str:
    return f"CAST({_sql_name(model)} AS DOUBLE PRECISION)"


def _sql_points(term: Term) -> str:
    score = _sql_score(term.model)
    branches = [f"WHEN {score} <= {_sql_number(term.scores[0])} THEN {_sql_number(term.points[0])}"]
    for (left, low), (right, high) in pairwise(zip(term.scores, term.points, strict=True)):
        gradient = _sql_number((high - low) / (right - left))
        branches.append(
            f"WHEN {score} < {_sql_number(right)} "
            f"THEN ({score} - {_sql_number(left)}) * {gradient} + {_sql_number(low)}"
        )
    return "\n      ".join(["CASE", *branches, f"ELSE {_sql_number(term.points[-1])} END"])


def _sql_number(value: float) -> str:
    """The shortest spelling that SQLite reads exactly: it misreads some numbers by one bit."""
    with closing(sqlite3.connect(":memory:")) as database:
        for text in (repr(float(value)), f"{value:.17e}"):
            if database.execute(f"SELECT {text}").fetchone()[0] == value:
                return text
    # Powers of two scale a float exactly, and a whole number below 2**53 is always read exactly.
    whole, divisor = value.as_integer_ratio()
    operator, scale = ("/", divisor) if divisor > 1 else ("*", whole & -whole)
    text = f"CAST({whole if divisor > 1 else whole // scale} AS DOUBLE PRECISION)"
    while scale > 1:
        text += f" {operator} {min(scale, _SCALE)}"
        scale //= _SCALE
    return f"({text})"
