"""Explore's scene for a source, worked out once."""

from rocviz.core.numbers import percent
from rocviz.live.explore import Words, explore_scene
from rocviz.ui.state.cache import remembered
from rocviz.ui.state.conditions import own_prior
from rocviz.ui.state.source import Source


def scene_content(source: Source, *, every_selector: bool = True, uploaded: bool = False) -> str:
    def build() -> str:
        return explore_scene(
            source.validation,
            source.test,
            prior=own_prior(source),
            every_selector=every_selector,
            words=_provisos(source, uploaded),
        )

    return remembered(source, ("explore", every_selector), build)


def _provisos(source: Source, uploaded: bool) -> Words:
    """What the answer rests on."""
    if source.prior is None:
        return Words(assumption="This assumes a prior of 50%, since rates do not give one.")
    mark = f"{'training data' if source.fits else 'your file'} {percent(source.prior, 3)}"
    if source.fits and not uploaded:
        return Words(mark, f"{source.title}, at its own share of positives.")
    return Words(
        mark, "This assumes the file's own prior: wrong for down-sampled or case-control data."
    )
