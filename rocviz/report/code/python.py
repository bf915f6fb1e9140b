"""A rule as a Python module that needs NumPy only."""

from collections.abc import Mapping
from functools import singledispatch
from textwrap import fill, indent

from rocviz.core.rules.base import Rule, ScoreRule
from rocviz.core.rules.blend import Blend, BlendRule, Term
from rocviz.core.rules.constant import ConstantRule
from rocviz.core.rules.saving import SavingRule
from rocviz.inputs.conversions import Conversion, Field
from rocviz.report.code.needs import model_rows, named, needs, paragraphs, pivoted
from rocviz.report.code.saving import saving_test

_HEAD = '''\
def flag(scores):
    """Which cases to flag. `scores` holds the columns by name, as a DataFrame does."""
'''

# The module holds only those of these functions that it calls.
_HELPERS = {
    "present": """\
def present(score):
    if np.isnan(score).any():
        raise ValueError("A score is missing.")
    return score
""",
    "points": """\
def points(score, knots, earned):
    knots, earned = np.array(knots), np.array(earned)
    gradients = np.append(np.diff(earned) / np.diff(knots), 0.0)
    score = score.clip(knots[0], knots[-1])
    piece = knots[1:].searchsorted(score, "right")
    return (score - knots[piece]) * gradients[piece] + earned[piece]
""",
    "own_rows": """\
def own_rows(table, values):
    matches = [[word(c) == word(values[name]) for c in column(table, name)] for name in values]
    if not (own := np.all(matches, axis=0)).any():
        raise ValueError(f"No row has {values}.")
    return own
""",
    "has": """\
def has(table, name):
    return word(name) in map(word, getattr(table, "columns", table))
""",
    "column": """\
def column(table, name):
    try:
        return table[name]
    except KeyError:  # spaces and letter case do not matter
        keys = {" ".join(str(key).lower().split()): key for key in table}
        return table[keys[" ".join(name.lower().split())]]
""",
    "element": """\
def element(cells, position):
    def vector(cell):
        return cell.strip("[](){} ").replace(",", " ").split() if isinstance(cell, str) else cell

    return [vector(cell)[position] for cell in cells]
""",
    "written": """\
def written(cells, percent=False, below=None, above=None):
    def number(cell):
        text = "".join(str(cell).split())
        if (past := {"<": below, "≤": below, ">": above, "≥": above}.get(text[:1])) is not None:
            return past
        if percent and text.endswith("%"):
            return float(text[:-1].replace(",", ".") + "e-2")
        if percent and abs(float(cell)) > 1:
            raise ValueError(f"{cell!r} is neither a percentage with its sign nor a fraction.")
        return float(cell)

    return np.array([np.nan if cell in (None, "") else number(cell) for cell in cells])
""",
    "without": """\
def without(codes, score):
    return np.where(np.isin(score, codes), np.nan, score)
""",
    "confidence": """\
def confidence(score, predicted, whole):
    return np.where(predicted == 1, score, whole - score)
""",
    "worth": """\
def worth(cells, words):
    if unknown := {word(cell) for cell in cells} - set(words):
        raise ValueError(f"{min(unknown)!r} is not one of {list(words)}.")
    return np.array([words[word(cell)] for cell in cells], dtype=np.float64)
""",
    "word": """\
def word(cell):
    text = " ".join(str(cell).split()).casefold()
    if cell is None or text in ("nan", "<na>", "na", "null"):
        return ""
    return text.removesuffix(".0") if text.lstrip("-")[:-2].isdigit() else text
""",
}


def module(rule: Rule, inputs: Mapping[str, Conversion]) -> str:
    return _Module(rule, inputs).text()


class _Module:
    """Gathers the tables and the helper functions that a rule's verdict calls for."""

    def __init__(self, rule: Rule, inputs: Mapping[str, Conversion]) -> None:
        self.rule, self.inputs = rule, inputs
        self.tables: list[str] = []
        self.helpers: set[str] = set()
        self.rows = ""
        """What picks a model's own rows from a long table's column."""

    def text(self) -> str:
        body, notes = "", []
        (model, first), *others = self.inputs.items() or [("", Conversion(Field("")))]
        if first.rows and not others:
            self.rows = "own"
            own = self.call("own_rows", "scores", repr(first.rows))
            body = f"if not {self.call('has', 'scores', repr(model))}:\n" + indent(
                f"own = {own}\nflags = own.copy()\n"
                f"flags[own] = {verdict(self.rule, self)}\nreturn flags\n",
                "    ",
            )
            notes = [
                f"Or a long table, with {needs(first)}. Only the rows where {model_rows(first)} "
                "are judged, and no other row is flagged."
            ]
            self.rows = ""
        body += f"return {verdict(self.rule, self)}\n"
        wanted = "; ".join(needs(self.source(model)) for model in self.rule.columns)
        if first.rows and others:
            notes = [f"Pivot a long table first, so that {named(model)} and the rest are columns."]
        top = paragraphs(f"Needs {wanted}.", *notes, "Anything else raises an error.") * bool(
            wanted
        )
        self._add_callees()
        parts = [
            "".join(f"# {line}\n" for line in top) + "import numpy as np\n",
            *self.tables,
            _HEAD + indent(body, "    "),
            *(code for name, code in _HELPERS.items() if name in self.helpers),
        ]
        return "\n\n".join(parts)

    def source(self, model: str) -> Conversion:
        conversion = self.inputs[model]
        return pivoted(model, conversion) if conversion.rows and not self.rows else conversion

    def score(self, model: str) -> str:
        """An expression for one model's scores, which raises an error at a gap."""
        conversion = self.source(model)
        value, other = conversion.value, conversion.other
        if conversion.kind == "words":
            return self._worth(value, conversion)
        score = self._numbers(value, conversion)
        if other and conversion.kind == "difference":
            score = f"{score} - {self._numbers(other, conversion)}"
        elif other:
            predicted = self._worth(other, conversion)
            score = self.call("confidence", score, predicted, number(conversion.whole))
        return self.call("present", score)

    def cells(self, field: Field) -> str:
        cells = self.call("column", "scores", repr(field.column))
        if self.rows:
            cells = f"[cell for cell, kept in zip({cells}, {self.rows}) if kept]"
        return cells if field.element is None else self.call("element", cells, str(field.element))

    def call(self, helper: str, *arguments: str) -> str:
        self.helpers.add(helper)
        return f"{helper}({', '.join(arguments)})"

    def _numbers(self, field: Field, conversion: Conversion) -> str:
        cells = self.cells(field)
        limits = {"below": conversion.below, "above": conversion.above}
        forms = ["percent=True"] * conversion.percent
        forms += [f"{name}={number(past)}" for name, past in limits.items() if past is not None]
        score = f"np.asarray({cells}, dtype=np.float64)"
        if forms:
            score = self.call("written", cells, *forms)
        if conversion.missing:
            return self.call("without", f"[{', '.join(map(number, conversion.missing))}]", score)
        return score

    def _worth(self, field: Field, conversion: Conversion) -> str:
        return self.call("worth", self.cells(field), repr(conversion.words))

    def _add_callees(self) -> None:
        for name, code in _HELPERS.items():  # each calls only later ones
            if name in self.helpers:
                self.helpers |= {other for other in _HELPERS if f"{other}(" in code}


@singledispatch
def verdict(rule: Rule, code: _Module) -> str:
    """An expression that is true for each case to flag."""
    raise NotImplementedError(rule.kind)


@verdict.register
def _constant(rule: ConstantRule, code: _Module) -> str:
    return f"np.full(len(scores[next(iter(getattr(scores, 'columns', scores)))]), {rule.verdict})"


@verdict.register
def _threshold(rule: ScoreRule, code: _Module) -> str:
    return f"{code.score(rule.models[0])} {rule.operator} {number(rule.threshold)}"


@verdict.register
def _blend(rule: BlendRule, code: _Module) -> str:
    return f"{_total(rule.blend, code)} {rule.operator} {number(rule.threshold)}"


@verdict.register
def _saving(rule: SavingRule, code: _Module) -> str:
    odds = f"np.exp({_total(rule.blend, code)} + {number(rule.offset)})"
    return saving_test(rule, odds, code.score, number)


def _total(blend: Blend, code: _Module) -> str:
    code.tables = [
        "# Each model's score earns points, along straight lines between these.\n"
        f"POINTS = {{\n{''.join(map(_table, blend.terms))}}}\n"
    ]
    terms = (code.call("points", code.score(m), f"*POINTS[{m!r}]") for m in blend.models)
    return "(\n    " + "\n    + ".join(terms) + "\n)"


def number(value: float) -> str:
    return repr(float(value)).replace("inf", "np.inf")


def _table(term: Term) -> str:
    rows = (
        fill(
            f"[{', '.join(map(number, values))}],",
            width=96,
            initial_indent=" " * 8,
            subsequent_indent=" " * 9,
            break_on_hyphens=False,
        )
        for values in (term.scores, term.points)
    )
    return f"    {term.model!r}: (\n" + "\n".join(rows) + "\n    ),\n"
