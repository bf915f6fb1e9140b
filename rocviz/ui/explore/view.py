"""Explore's live view, and the settings that it keeps in the address."""

from typing import Any

from rocviz.core.methods.picks import all_picks
from rocviz.live.explore import exact_picks, shown_selectors
from rocviz.study.plan import UPLOAD
from rocviz.ui.explore.scene import scene_content
from rocviz.ui.sidebar.source_panel import DATA
from rocviz.ui.state.conditions import COST_FN, COST_FP, METRIC, PRIOR, current_conditions
from rocviz.ui.state.settings import Setting, switch
from rocviz.ui.state.source import Source
from rocviz.ui.widgets.live import live

_VIEWS = [switch("zoom"), switch("log"), switch("test")]


def explore_view(source: Source) -> None:
    # Someone who brings scores wants one answer; someone who trains wants the comparison.
    every_selector = switch("selectors", True) if source.fits else switch("compare")
    controls: list[Setting[Any]] = [PRIOR, COST_FN, COST_FP, METRIC, *_VIEWS]
    settings = {setting.name: setting for setting in controls} | {"all": every_selector}
    values: dict[str, Any] = {name: setting.get() for name, setting in settings.items()}

    def receive(changed: dict[str, Any]) -> None:
        for name, setting in settings.items():
            setting.receive(changed.get(name))

    picks = all_picks(
        source.validation,
        current_conditions(source),
        values["metric"],
        test=source.test,
        selectors=shown_selectors(source.validation, values["all"]),
    )
    content = scene_content(
        source,
        every_selector=values["all"],
        uploaded=DATA.get() == UPLOAD,
    )
    exact = exact_picks(source.validation, source.test, picks)
    live("explore", content, values, key="explore", on_change=receive, exact=exact)
