"""Explore's scene for a source, worked out once."""

from rocviz.core.numbers import percent
from rocviz.live.explore import Words, explore_scene
from rocviz.live.rules import Json
from rocviz.report.pages import what_explore_holds
from rocviz.ui.sidebar.opening import EXAMPLES
from rocviz.ui.state.cache import remembered
from rocviz.ui.state.conditions import own_prior
from rocviz.ui.state.source import Source

LESSONS = {"scores": 1, "hull": 2, "lines": 3, "isometrics": 4, "cost-space": 5, "oracle": 7}
"""The numbers of the lessons that terms link to. Importing Learn for them would slow the start."""


def scene_content(
    source: Source, *, every_selector: bool = True, uploaded: bool = False, dropped: int = 0
) -> str:
    """`dropped` is how many of an upload's models the visitor has dropped."""

    def build() -> str:
        page: Json = {"lessons": LESSONS, "droppable": uploaded, "dropped": dropped}
        page["holds"] = what_explore_holds(source.validation)
        if not uploaded:
            page["examples"] = [vars(example) for example in EXAMPLES.values()]
        return explore_scene(
            source.validation,
            source.test,
            prior=own_prior(source),
            every_selector=every_selector,
            words=_provisos(source, uploaded),
            page=page,
        )

    return remembered(source, ("explore", every_selector), build)


def _provisos(source: Source, uploaded: bool) -> Words:
    """What the answer rests on."""
    data = (f"Data: {source.title}.",)
    if source.prior is None:
        return Words(None, "It assumes a prior of 50%, since rates do not give one.", data)
    mark = f"{'training data' if source.fits else 'your file'} {percent(source.prior, 3)}"
    if uploaded:
        warning = "It assumes the file's own prior: wrong for down-sampled or case-control data."
        return Words(mark, warning, data)
    return Words(mark, "It assumes the data's own prior.", data)
