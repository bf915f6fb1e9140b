"""Explore: which model and threshold win, as the prior and the costs move."""

from rocviz.ui.explore import explore_view
from rocviz.ui.live import preload
from rocviz.ui.source_panel import source_panel

preload("explore")
if source := source_panel():
    explore_view(source)
