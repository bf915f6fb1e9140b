"""A rule as one SQL expression, which is right or stops with an error."""

import re
from collections.abc import Mapping
from functools import reduce, singledispatch
from itertools import pairwise
from math import isinf
from sys import float_info

from rocviz.core.errors import InputError
from rocviz.core.rules.base import Rule, ScoreRule
from rocviz.core.rules.blend import BlendRule, Term
from rocviz.core.rules.constant import ConstantRule
from rocviz.core.rules.saving import SavingRule
from rocviz.inputs.conversions import Conversion, Field
from rocviz.report.code.dialects import MYSQL, SQLITE, STANDARD, Dialect, is_bare
from rocviz.report.code.needs import model_rows, named, needs, paragraphs, pivoted
from rocviz.report.code.saving import saving_test

# MySQL runs a comment that begins with "!", and quotes the rest of this one in its syntax error.
_STOP_MYSQL = "/*! Stop: for MySQL or MariaDB, export with the mysql dialect. */\n"
_GAPS = "('', 'na', 'n/a', 'nan', 'null')"


def expression(rule: Rule, inputs: Mapping[str, Conversion], dialect: Dialect) -> str:
    reader = _Reader(inputs, dialect)
    flagged = verdict(rule, reader)
    if not inputs:
        return f"CASE WHEN {flagged} THEN 1 ELSE 0 END\n"
    top = paragraphs(
        "Gives 1 to flag a row, 0 not to, and NULL where a score is missing.", *reader.needs()
    )
    lines = ["/* " + "\n   ".join(top) + " */", "CASE"]
    if reader.faults:
        # SQL has no way to raise an error, but every database refuses to overflow.
        lines += [
            "  /* Stops with an overflow if a column is absent, or holds anything else. */",
            "  WHEN ABS(-9223372036854775807 - CASE",
            *(f"    WHEN {fault} THEN 1" for fault in dict.fromkeys(reader.faults)),
            "    ELSE 0 END) < 0 THEN NULL",
        ]
    lines += [f"  WHEN {gap} THEN NULL" for gap in dict.fromkeys(reader.gaps)]
    code = "\n".join([*lines, f"  WHEN {flagged} THEN 1", "  ELSE 0", "END\n"])
    if dialect is not STANDARD or reader.suits_mysql:
        return code
    if re.search(r"\\['\"]", code) and ";" in "".join(reader.quoted):
        raise InputError(
            "The columns' names hold a backslash and a semicolon, which no SQL can quote safely "
            "for every database. Choose your database's dialect."
        )
    return _STOP_MYSQL + code


class _Reader:
    """Writes each score's expression, and gathers when it is a gap and when it is a fault."""

    def __init__(self, inputs: Mapping[str, Conversion], dialect: Dialect) -> None:
        self.inputs, self.dialect = inputs, dialect
        self.faults: list[str] = []
        self.gaps: list[str] = []
        self.quoted: list[str] = []
        self.suits_mysql = True

    def needs(self) -> list[str]:
        sources = {model: self._source(model) for model in self.inputs}
        notes = [f"Needs {'; '.join(map(needs, sources.values()))}."]
        for model, conversion in self.inputs.items():
            if conversion.rows:
                notes.append(
                    f"A long table does not fit: make {named(model)} a column first, from the "
                    f"scores in the rows where {model_rows(conversion)}."
                )
            notes += [
                f"Select that element as a column named {named(field.name)} first."
                for field in sources[model].fields
                if field.element is not None
            ]
        return notes

    def score(self, model: str) -> str:
        conversion = self._source(model)
        value, other = conversion.value, conversion.other
        if conversion.kind == "words":
            return self._worth(value, conversion.words)
        score = self._number(value, conversion)
        if other is None:
            return score
        if conversion.kind == "difference":
            return f"({score} - {self._number(other, conversion)})"
        predicted, whole = (
            self._worth(other, conversion.words),
            self.dialect.number(conversion.whole),
        )
        return f"CASE WHEN {predicted} = 1 THEN {score} ELSE {whole} - {score} END"

    def _source(self, model: str) -> Conversion:
        conversion = self.inputs[model]
        return pivoted(model, conversion) if conversion.rows else conversion

    def _column(self, field: Field) -> str:
        self.quoted.append(field.name)
        self.suits_mysql &= is_bare(field.name)
        return self.dialect.name(field.name)

    def _text(self, field: Field) -> str:
        self.suits_mysql = False
        column = self._column(field)
        text = f"LOWER(TRIM(CAST({column} AS {self.dialect.text})))"
        self.gaps.append(f"{column} IS NULL OR {text} IN {_GAPS}")
        if self.dialect is STANDARD and not is_bare(field.name):
            # SQLite reads the quoted name of a column that is absent as text.
            self.faults.append(f"CAST({column} AS TEXT) = {self.dialect.string(field.name)}")
        return text

    def _number(self, field: Field, conversion: Conversion) -> str:
        limits = dict.fromkeys("<≤", conversion.below) | dict.fromkeys(">≥", conversion.above)
        past = {sign: worth for sign, worth in limits.items() if worth is not None}
        if conversion.percent or past:
            score = self._written(field, conversion.percent, past)
        else:
            score = self._stored(field)
        if conversion.missing:
            codes = ", ".join(map(self.dialect.number, conversion.missing))
            self.gaps.append(f"{score} IN ({codes})")
        return score

    def _stored(self, field: Field) -> str:
        column, dialect = self._column(field), self.dialect
        score = f"CAST({column} AS {dialect.double})"
        if dialect is STANDARD:
            score = f"({column} * 1e0)"  # no type has the same name in all four
            # The others refuse to multiply text. SQLite's test for it comes first, then MySQL's.
            in_mysql = f" /*! OR CHARSET({column}) <> 'binary' */" * is_bare(field.name)
            self.faults.append(f"+{column} <> {column} + 0{in_mysql}")
        elif dialect is SQLITE:
            self.faults.append(f"{column} <> {score} AND {self._text(field)} NOT IN {_GAPS}")
            return score
        elif dialect is MYSQL:
            text = self._text(field)
            self.faults.append(f"{text} NOT REGEXP '^[-+.0-9e]+$' AND {text} NOT IN {_GAPS}")
            return score
        self.gaps.append(f"{column} IS NULL OR ({score} > 0 AND -{score} > 0) /* NaN */")
        return score

    def _written(self, field: Field, percent: bool, past: Mapping[str, float]) -> str:
        text, dialect = self._text(field), self.dialect
        digits = text
        if percent:  # an exponent, because 35.1 / 100 is not the float that 0.351 is
            digits = _replaced(text, {" ": "", ",": ".", "%": "e-2"})
        score = f"CAST({digits} AS {dialect.double})"
        signs = "".join(f" OR {text} LIKE '{sign}%'" for sign in past)
        wrong = []
        if dialect.reads_any_text:
            wrong.append(f"{_replaced(digits, dict.fromkeys('0123456789.+-e', ''))} <> ''")
        if percent:
            wrong.append(f"({text} NOT LIKE '%!%' ESCAPE '!' AND ABS({score}) > 1)")
        if wrong:
            self.faults.append(
                f"CASE WHEN {text} IN {_GAPS}{signs} THEN FALSE ELSE {' OR '.join(wrong)} END"
            )
        branches = (f"WHEN {text} LIKE '{s}%' THEN {dialect.number(v)}" for s, v in past.items())
        return f"CASE {' '.join(branches)} ELSE {score} END" if past else score

    def _worth(self, field: Field, words: Mapping[str, float]) -> str:
        text, dialect = self._text(field), self.dialect
        self.quoted += words
        # A database prints a whole float with a point, and may keep true and false as 1 and 0.
        known = {digit: words[w] for w, digit in (("false", "0"), ("true", "1")) if w in words}
        known |= words
        known |= {f"{word}.0": worth for word, worth in known.items() if word.lstrip("-").isdigit()}
        branches = (f"WHEN {dialect.string(w)} THEN {dialect.number(v)}" for w, v in known.items())
        worth = f"CASE {text} {' '.join(branches)} END"
        self.faults.append(f"{worth} IS NULL AND {text} NOT IN {_GAPS}")
        return worth


@singledispatch
def verdict(rule: Rule, reader: _Reader) -> str:
    """A condition that is true for each row to flag."""
    raise NotImplementedError(rule.kind)


@verdict.register
def _constant(rule: ConstantRule, reader: _Reader) -> str:
    return f"1 = {int(rule.verdict)}"


@verdict.register
def _threshold(rule: ScoreRule, reader: _Reader) -> str:
    return f"{reader.score(rule.models[0])} {_cut(rule, reader.dialect)}"


@verdict.register
def _blend(rule: BlendRule, reader: _Reader) -> str:
    total = "\n    + ".join(points(term, reader) for term in rule.blend.terms)
    return f"{total}\n    {_cut(rule, reader.dialect)}"


@verdict.register
def _saving(rule: SavingRule, reader: _Reader) -> str:
    total = "\n    + ".join(points(term, reader) for term in rule.blend.terms)
    odds = f"EXP({total}\n    + {reader.dialect.number(rule.offset)})"
    return saving_test(rule, odds, reader.score, reader.dialect.number)


def points(term: Term, reader: _Reader) -> str:
    score, number = reader.score(term.model), reader.dialect.number
    branches = [f"WHEN {score} <= {number(term.scores[0])} THEN {number(term.points[0])}"]
    for (left, low), (right, high) in pairwise(zip(term.scores, term.points, strict=True)):
        gradient = number((high - low) / (right - left))
        branches.append(
            f"WHEN {score} < {number(right)} "
            f"THEN ({score} - {number(left)}) * {gradient} + {number(low)}"
        )
    return "\n      ".join(["CASE", *branches, f"ELSE {number(term.points[-1])} END"])


def _cut(rule: ScoreRule, dialect: Dialect) -> str:
    operator, threshold = str(rule.operator), rule.threshold
    if isinf(threshold):  # which SQL cannot write
        operator, threshold = operator[0], float_info.max * (1 if threshold > 0 else -1)
    return f"{operator} {dialect.number(threshold)}"


def _replaced(text: str, swaps: Mapping[str, str]) -> str:
    return reduce(lambda inner, old: f"REPLACE({inner}, '{old}', '{swaps[old]}')", swaps, text)
