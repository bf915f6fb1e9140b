"""Check: whether a rule still works on new rows, for whom, and what has moved."""

from rocviz.ui.check.inputs import own_source
from rocviz.ui.check.view import check_view

check_view(own_source())
