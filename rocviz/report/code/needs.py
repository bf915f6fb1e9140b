"""What exported code says at its top about the columns that it reads."""

import re
from dataclasses import replace
from textwrap import wrap

from rocviz.core.phrases import listed
from rocviz.inputs.conversions import Conversion, Field


def needs(conversion: Conversion) -> str:
    """Such as "'forest', as numbers"."""
    value, other = _field(conversion.value), conversion.other and _field(conversion.other)
    words = listed([named(word) for word in conversion.words])
    if conversion.kind == "words":
        return f"{value}, as one of {words}"
    form = "as text such as 51.6%, or as fractions such as 0.516" * conversion.percent
    form = form or "as numbers"
    if conversion.below is not None or conversion.above is not None:
        form += ", or past a limit, as in <0.01"
    if conversion.kind == "confidence":
        return f"{value}, {form}, with the predicted class in {other}, as one of {words}"
    return f"{value} and {other}, {form}" if other else f"{value}, {form}"


def pivoted(model: str, conversion: Conversion) -> Conversion:
    """How a long table's scores are read once each model has a column of its name."""
    if conversion.other:
        return Conversion(Field(model))
    return replace(conversion, value=Field(model), rows={})


def model_rows(conversion: Conversion) -> str:
    """Which rows of a long table are a model's."""
    values = {name: named(value) if value else "empty" for name, value in conversion.rows.items()}
    return listed([f"{named(name)} is {value}" for name, value in values.items()])


def named(text: str) -> str:
    """Users' text in a comment, without any sign that could end one or mean more to a driver."""
    return "'" + re.sub(r"[^\w .,()\[\]+-]", "_", text) + "'"


def paragraphs(*texts: str) -> list[str]:
    return [line for text in texts for line in wrap(text, 88, break_on_hyphens=False)]


def _field(field: Field) -> str:
    column = named(field.column)
    return column if field.element is None else f"element {field.element} (from 0) of {column}"
