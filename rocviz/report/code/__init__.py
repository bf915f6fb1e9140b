"""A rule as Python and as SQL. Both flag exactly the rows that `Rule.flags` does, or stop.

A new kind of rule registers a function with `python.verdict` and with `sql.verdict`.
"""

from collections.abc import Mapping

from rocviz.core.errors import InputError
from rocviz.core.rules.base import Rule
from rocviz.core.rules.classifier import ClassifierRule
from rocviz.inputs.conversions import Conversion, Field
from rocviz.report.code import python, sql
from rocviz.report.code.dialects import dialect_named

Conversions = Mapping[str, Conversion]


def python_code(rule: Rule, conversions: Conversions | None = None) -> str:
    """A module with the function `flag(scores)`."""
    return python.module(rule, _inputs(rule, conversions or {}))


def sql_code(rule: Rule, conversions: Conversions | None = None, dialect: str | None = None) -> str:
    """An expression that is 1 for a flag, 0 for none, and NULL where a score is missing."""
    return sql.expression(rule, _inputs(rule, conversions or {}), dialect_named(dialect))


def _inputs(rule: Rule, conversions: Conversions) -> Conversions:
    if isinstance(rule, ClassifierRule):
        raise InputError(
            f"There is no code to export: the rule is the classifier {rule.model!r} as it is, "
            "with no score or threshold. Run that classifier itself."
        )
    return {name: conversions.get(name) or Conversion(Field(name)) for name in rule.columns}
