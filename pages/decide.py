"""Decide: one rule, what it will do, how far it holds, and the files that carry it away."""

from rocviz.ui.decide.view import decide_view
from rocviz.ui.sidebar.source_panel import source_panel

if source := source_panel():
    decide_view(source)
