"""A decision as HTML: a report in one file, and a summary for notebooks."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING

from rocviz.core.errors import InputError
from rocviz.core.phrases import rule_label
from rocviz.core.rules.classifier import ClassifierRule
from rocviz.core.rules.saving import SavingRule
from rocviz.figures.boundary import boundary_alone
from rocviz.figures.still import still_svg
from rocviz.live.rules import Json
from rocviz.record.record import Record
from rocviz.report import sections, tables
from rocviz.report.code import python_code, sql_code
from rocviz.report.manager import Vocabulary, first_page
from rocviz.report.methods import assumptions, methods
from rocviz.report.rendering import render

if TYPE_CHECKING:
    import plotly.graph_objects as go


def report_html(
    record: Record, words: Vocabulary, view: Json | None, figures: Mapping[str, "go.Figure"]
) -> str:
    """A page for a manager, the live `view`, and the statistics, with `figures` by section."""
    return render(
        "report.html",
        record=record,
        title=words.title,
        today=date.today().isoformat(),
        page=first_page(record, words),
        decided=rule_label(record.pick.rule),
        view=view,
        boundary=_boundary(record),
        sections=sections.sections(record),
        figures={title: still_svg(figure, title) for title, figure in figures.items()},
        assumptions=assumptions(record),
        methods=methods(record),
        code=_code(record),
    )


def notebook_html(record: Record, view: Json | None) -> str:
    """The live view has a frame to itself, so that its styles and the notebook's stay apart."""
    folded = sections.sections(record, quick=True)
    return render(
        "notebook.html",
        record=record,
        grounds=sections.grounds(record),
        measures=tables.measures_table(record),
        frame=view and render("frame.html", view=view),
        boundary=_boundary(record),
        sections=folded | {sections.EFFECT: folded[sections.EFFECT][1:]},
    )


def _boundary(record: Record) -> str | None:
    if not isinstance(rule := record.pick.rule, SavingRule):
        return None
    return still_svg(boundary_alone(rule, record.data.example_costs), "Where the rule flags")


def _code(record: Record) -> dict[str, str]:
    rule, conversions = record.pick.rule, record.origin.conversions
    if isinstance(rule, ClassifierRule):
        return {}
    code = {"Python": python_code(rule, conversions)}
    with suppress(InputError):  # some names can be quoted for a named database only
        code["SQL"] = sql_code(rule, conversions)
    return code
