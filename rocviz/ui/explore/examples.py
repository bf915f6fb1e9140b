"""Opening on a chosen example, and going from one to another."""

from dataclasses import replace

from rocviz.ui.sidebar.opening import EXAMPLE, EXAMPLE_SEED, EXAMPLES, is_first_view
from rocviz.ui.sidebar.source_panel import CHOSEN_MODELS, DATA, SEED, SPLIT
from rocviz.ui.state.address import current_address
from rocviz.ui.state.conditions import COST_TN, COST_TP, METRIC
from rocviz.ui.state.typed import CLASSIFIERS

_DATA_SETTINGS = (DATA, CHOSEN_MODELS, SPLIT)


def open_on_example() -> None:
    """Only a bare address gets it, so that any other keeps its meaning."""
    if is_first_view() and not CLASSIFIERS.get() and not current_address().query:
        show_example(next(iter(EXAMPLES)))


def mark_as_no_example() -> None:
    """A view with all its defaults must not have the bare address, which opens the example."""
    if not current_address().query:
        replace(SEED, explicit=True).set(SEED.default)


def show_example(name: str) -> None:
    if name not in EXAMPLES:
        return
    for setting in (*_DATA_SETTINGS, METRIC, COST_TP, COST_TN):
        setting.set(None)
    EXAMPLE.set(name)
    for chosen, value in EXAMPLES[name].settings(SEED):
        chosen.set(value)


def shown_example() -> str | None:
    """The example's name, while the data is still the example's."""
    unchanged = all(setting.get() == setting.default for setting in _DATA_SETTINGS)
    return EXAMPLE.get() if unchanged and SEED.get() == EXAMPLE_SEED else None
