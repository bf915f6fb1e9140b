"""A decision as HTML: a report in one file, and a summary for notebooks."""

from __future__ import annotations

from datetime import date
from functools import cache
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined

from rocviz.report import sections, tables, wording

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from rocviz.decision.decision import Decision


def report_html(decision: Decision) -> str:
    """The report holds plotly.js itself, and so opens with no network."""
    from plotly.offline import get_plotlyjs

    has_code = decision.pick.kind != "classifier"
    return (
        _templates()
        .get_template("report.html")
        .render(
            decision=decision,
            today=date.today().isoformat(),
            grounds=sections.grounds(decision),
            sections=sections.sections(decision),
            plotly_js=get_plotlyjs(),
            figures={
                sections.EFFECT: _figure_html(decision.figure(), "roc"),
                sections.REACH: _figure_html(decision.map_figure(), "map"),
            },
            assumptions=wording.assumptions(decision),
            methods=wording.methods(decision),
            code={"Python": decision.to_python(), "SQL": decision.to_sql()} if has_code else {},
        )
    )


def notebook_html(decision: Decision) -> str:
    folded = sections.sections(decision, quick=True)
    return (
        _templates()
        .get_template("notebook.html")
        .render(
            decision=decision,
            grounds=sections.grounds(decision),
            measures=tables.measures_table(decision),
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


def _figure_html(figure: go.Figure, name: str) -> str:
    config = {"displayModeBar": False, "showSendToCloud": False}
    return str(figure.to_html(full_html=False, include_plotlyjs=False, config=config, div_id=name))
