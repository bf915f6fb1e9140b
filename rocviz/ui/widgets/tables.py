"""A report's table on a page."""

import streamlit as st

from rocviz.report.layout import Table
from rocviz.ui.widgets.text import literal


def show_table(table: Table) -> None:
    """Markdown, since `st.table` cannot put figures that are text on the right."""
    alignment = ["--:" if table.is_numeric(k) else ":--" for k in range(len(table.header))]
    header, *rows = ([literal(cell) for cell in row] for row in (table.header, *table.rows))
    st.markdown("\n".join(f"| {' | '.join(row)} |" for row in (header, alignment, *rows)))
