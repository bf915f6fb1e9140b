"""Settings worth running. Every one of them can be changed."""

from dataclasses import dataclass

from rocviz.data.catalog import names_in
from rocviz.learning.label_shift import SHIFTS
from rocviz.learning.split import PAPER_SPLITS
from rocviz.study.selection.study import SelectionStudy


@dataclass(frozen=True)
class Preset:
    title: str
    study: SelectionStudy


_UCI, _SIMULATED = tuple(names_in("uci")), tuple(names_in("simulated"))
_SMALL = (
    *("credit-approval", "german-credit", "heart-disease"),
    *("parkinsons", "habermans-survival", "ionosphere"),
)

PRESETS = {
    "quick": Preset("Quick look", SelectionStudy(_SMALL, repeats=5)),
    "headline": Preset("The paper's headline", SelectionStudy(_UCI)),
    "simulated": Preset("The simulated sets", SelectionStudy(_SIMULATED)),
    "everything": Preset(
        "Everything",
        SelectionStudy(_UCI + _SIMULATED, splits=tuple(map(str, PAPER_SPLITS)), shifts=(*SHIFTS,)),
    ),
}
DEFAULT_PRESET = "headline"
