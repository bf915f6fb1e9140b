"""Explore: which model and threshold win, as the prior and the costs move."""

from rocviz.ui.explore.examples import mark_as_no_example, open_on_example
from rocviz.ui.explore.view import explore_view
from rocviz.ui.sidebar.source_panel import source_panel
from rocviz.ui.widgets.live import preload

preload("explore")
open_on_example()
if source := source_panel():
    explore_view(source)
mark_as_no_example()
