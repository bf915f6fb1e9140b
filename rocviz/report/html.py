"""A decision as HTML: a report in one file, and a summary for notebooks."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from functools import cache
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined

from rocviz.core.errors import InputError
from rocviz.core.rules.classifier import ClassifierRule
from rocviz.record.record import Record
from rocviz.report import sections, tables
from rocviz.report.code import python_code, sql_code
from rocviz.report.methods import assumptions, methods

if TYPE_CHECKING:
    import plotly.graph_objects as go


def report_html(record: Record, figures: Mapping[str, "go.Figure"]) -> str:
    """With `figures` by section. The report holds plotly.js itself, and so needs no network."""
    from plotly.offline import get_plotlyjs

    rule, code = record.pick.rule, {}
    if not isinstance(rule, ClassifierRule):
        conversions = record.origin.conversions
        code = {"Python": python_code(rule, conversions)}
        with suppress(InputError):  # some names can be quoted for a named database only
            code["SQL"] = sql_code(rule, conversions)
    return (
        _templates()
        .get_template("report.html")
        .render(
            record=record,
            today=date.today().isoformat(),
            grounds=sections.grounds(record),
            sections=sections.sections(record),
            plotly_js=get_plotlyjs() if figures else "",
            figures={title: _figure_html(figure) for title, figure in figures.items()},
            assumptions=assumptions(record),
            methods=methods(record),
            code=code,
        )
    )


def notebook_html(record: Record) -> str:
    folded = sections.sections(record, quick=True)
    return (
        _templates()
        .get_template("notebook.html")
        .render(
            record=record,
            grounds=sections.grounds(record),
            measures=tables.measures_table(record),
            sections=folded | {sections.EFFECT: folded[sections.EFFECT][1:]},
        )
    )


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader("rocviz.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _figure_html(figure: "go.Figure") -> str:
    config = {"displayModeBar": False, "showSendToCloud": False}
    return str(figure.to_html(full_html=False, include_plotlyjs=False, config=config))
