"""A check as a report in one file."""

from datetime import date
from typing import TYPE_CHECKING

from rocviz.record.check import CheckRecord
from rocviz.report.check import sections, wording
from rocviz.report.rendering import render

if TYPE_CHECKING:
    import plotly.graph_objects as go


def check_html(check: CheckRecord, figure: "go.Figure") -> str:
    """The report holds plotly.js itself, and so needs no network."""
    config = {"displayModeBar": False, "showSendToCloud": False}
    return render(
        "check.html",
        check=check,
        today=date.today().isoformat(),
        verdict=wording.verdict(check),
        reasons=wording.reasons(check),
        cautions=wording.cautions(check),
        sections=sections.sections(check),
        pictured=sections.split_title(check) if check.groups else sections.AGAINST,
        figure=figure.to_html(full_html=False, include_plotlyjs=True, config=config),
    )
