"""Explore's scene for a source, worked out once."""

from rocviz.core.numbers import percent
from rocviz.live.explore import Words, explore_scene
from rocviz.live.rules import Json
from rocviz.report.pages import what_explore_holds
from rocviz.ui.sidebar.opening import EXAMPLES
from rocviz.ui.state.cache import remembered
from rocviz.ui.state.conditions import own_prior
from rocviz.ui.state.source import Source
from rocviz.ui.state.typed import CLASSIFIERS

LESSONS = {"scores": 1, "hull": 2, "lines": 3, "isometrics": 4, "cost-space": 5, "oracle": 7}
"""The numbers of the lessons that terms link to. Importing Learn for them would slow the start."""


def scene_content(
    source: Source, *, every_selector: bool = True, uploaded: bool = False, net: bool = False
) -> str:
    """With `net`, right answers have costs too, and the sliders show what mistakes add to them."""

    def build() -> str:
        words = provisos(source, uploaded=uploaded)
        return explore_scene(
            source.validation,
            source.test,
            prior=own_prior(source),
            every_selector=every_selector,
            words=words.net() if net else words,
            page=page_around(source, uploaded=uploaded),
        )

    return remembered(source, ("explore", every_selector, net), build)


def page_around(source: Source, *, uploaded: bool) -> Json:
    page = {"lessons": LESSONS, "holds": what_explore_holds(source.validation)}
    return page | (_upload_facts() if uploaded else _examples())


def _examples() -> Json:
    return {"examples": [vars(example) for example in EXAMPLES.values()]}


def _upload_facts() -> Json:
    from rocviz.ui.upload.state import current_upload

    upload = current_upload()
    dropped = len(upload.dropped) if upload else 0
    return {"uploaded": True, "dropped": dropped, "linked": bool(CLASSIFIERS.get()) and not dropped}


def provisos(source: Source, *, uploaded: bool) -> Words:
    """What the answer rests on."""
    data = (f"Data: {source.title}.",)
    if source.prior is None:
        return Words(None, "It assumes a prior of 50%, since rates do not give one.", data)
    mark = f"{'training data' if source.fits else 'your file'} {percent(source.prior, 3)}"
    if uploaded:
        warning = "It assumes the file's own prior: wrong for down-sampled or case-control data."
        return Words(mark, warning, data)
    return Words(mark, "It assumes the data's own prior.", data)
