"""Decide's inputs: the conditions in view, and limits, ranges and rare options folded away."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

import streamlit as st

from rocviz.core.errors import InputError
from rocviz.core.limits import AIMS, Limit
from rocviz.core.methods.limited import DEFAULT_CONFIDENCE
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, SELECTORS, CalibratedSelector
from rocviz.core.numbers import parse_share, percent, significant
from rocviz.core.phrases import rule_label
from rocviz.core.ranges import Span
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.core.rules.threshold import ThresholdRule
from rocviz.decision.options import OPTIONS, addresses, request_from
from rocviz.decision.values import MAX_VOLUME, read_confidence, read_share
from rocviz.live.glossary import define
from rocviz.record.request import DEFAULT_VOLUME
from rocviz.study.plan import UPLOAD
from rocviz.ui.decide.costs import RARE_COSTS, column_box, more_costs_input
from rocviz.ui.sidebar.source_panel import DATA
from rocviz.ui.state import tab
from rocviz.ui.state.conditions import COST_FN, COST_FP, EXTREME, PRIOR, own_prior
from rocviz.ui.state.costs import cost_columns, cost_options
from rocviz.ui.state.settings import Setting
from rocviz.ui.state.source import Source
from rocviz.ui.state.yours import AS_THE_RULE, TODAYS, YOURS, in_address
from rocviz.ui.streamlit_internals import Container
from rocviz.ui.widgets.boxes import number_box
from rocviz.ui.widgets.text import literal

UNLABELLED = "unlabelled"
"""The slot of the file from which the prior is estimated."""
_AS_MEASURED = "none"
_CONFIDENCES = (0.8, 0.9, DEFAULT_CONFIDENCE, 0.99)
_Optional = Setting[float | None]


def _optional(name: str, top: float = 1) -> _Optional:
    def parse(text: str) -> float:
        if not 0 <= (value := parse_share(text)) <= top:
            raise ValueError(text)
        return value

    return Setting(name, None, parse)


def _setting(name: str, default: Any) -> Setting[Any]:
    option = OPTIONS[name]
    return Setting(addresses(name)[0], default, lambda text: option.read(text, option.noun))


CURRENT, CURRENT_THRESHOLD = TODAYS.model, TODAYS.threshold
VOLUME = _setting("volume", DEFAULT_VOLUME)
SELECTOR = _setting("selector", DEFAULT_SELECTOR)
AIM: Setting[str | None] = _setting("aim", None)
CONFIDENCE: Setting[Any] = Setting(
    "confidence",
    DEFAULT_CONFIDENCE,
    lambda text: read_confidence(text, "confidence") or _AS_MEASURED,
)
LIMITS = {
    name: _optional(addresses(name)[0], 1 if option.read is read_share else MAX_VOLUME)
    for name, option in OPTIONS.items()
    if option.group == "limits"
}
RANGES = {
    name: [_optional(end, 1 if "%" in option.label else EXTREME) for end in option.address]
    for name, option in OPTIONS.items()
    if option.group == "ranges"
}


def folded_input(source: Source, stated: Mapping[str, Any]) -> tuple[dict[str, Any], Container]:
    """Limits, ranges and rare options. The container is the place for more under the ranges."""
    with _fold("More costs: of a catch, or a column of amounts", *RARE_COSTS):
        more_costs_input(source)
    if AS_THE_RULE.get() and (yours := YOURS.get(source.validation, private=DATA.get() == UPLOAD)):
        return _given_rule(source, yours)
    with _fold("Limits: a least sensitivity, a cap on flags…", *LIMITS.values()):
        options = _limits()
        under_limits = st.container(horizontal=True, gap="medium")
    limited = any(value is not None for value in options.values())
    has_file = bool(tab.kept(UNLABELLED) or tab.lost(UNLABELLED))
    ends = chain(*RANGES.values())
    with _fold("Ranges: unsure of the prior or the costs?", *ends, in_use=has_file):
        options |= _ranges()
        under_ranges = st.container()
    if limited:
        with under_limits:
            options["confidence"] = _confidence()
            options["aim"] = _aim({**stated, **options})
    with _fold("Today's rule, and other selectors", SELECTOR, CURRENT):
        *today, choice = st.columns([1, 1, 2])
        options["current"] = _current_rule(source, *today)
        with choice:
            options["selector"] = _selector(source, limited, any(options[name] for name in RANGES))
    return options, under_ranges


def _given_rule(source: Source, yours: ThresholdRule) -> tuple[dict[str, Any], Container]:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        words = f"This is your own rule, {rule_label(yours)}. Limits and ranges are set aside."
        st.markdown(literal(words), width="stretch")
        st.button("Let rocviz choose", on_click=AS_THE_RULE.set, args=(False,))
    with _fold("Today's rule, and the prior", CURRENT):
        current = _current_rule(source, *st.columns(2))
        return {"rule": (yours.model, yours.threshold), "current": current}, st.container()


def ease(limit: Limit, volume: int | None) -> None:
    """Put an eased limit in force. With `volume`, a flag rate stays a number of flags."""
    if limit.name != "max_flag_rate":
        LIMITS[limit.name].set(limit.value)
    else:
        LIMITS[limit.name].set(limit.value if volume is None else None)
        LIMITS["max_flags"].set(None if volume is None else float(limit.flags_in(volume)))


def set_prior_range(prior: float, span: Span) -> None:
    for setting, value in zip((PRIOR, *RANGES["prior_range"]), (prior, *span), strict=True):
        setting.receive(value)


def _fold(title: str, *settings: Setting[Any], in_use: bool = False) -> Container:
    """An expander that opens when something in it is set, and does not shut by itself."""
    in_use = in_use or any(setting.get() != setting.default for setting in settings)
    key = f"opened:{title}"
    st.session_state[key] = in_use or st.session_state.get(key, False)
    return st.expander(title, expanded=st.session_state[key])


def conditions_input(source: Source) -> dict[str, Any]:
    with st.container(key="decide-conditions"):
        stated = {"prior": _box("prior", PRIOR, f"{significant(100 * own_prior(source))}, assumed")}
        columns = cost_columns(source)
        for name, setting in (("cost_fn", COST_FN), ("cost_fp", COST_FP)):
            if name in columns:
                column_box(name, columns[name])
            else:
                _box(name, setting, "1 by default")
        label, tip = OPTIONS["volume"].label, OPTIONS["volume"].help.capitalize()
        stated["volume"] = number_box(VOLUME, label, "a whole number, from 1 to 1e15", help=tip)
    return stated | cost_options(source)


def _limits() -> dict[str, Any]:
    st.caption("Fill in any of these. You get the best rule that meets them all.")
    floors_first = sorted(LIMITS, key=lambda name: name.startswith("max_"))
    with st.container(key="decide-limits"):
        return {name: _box(name, LIMITS[name]) for name in floors_first}


def _confidence() -> float | str:
    """The default gives way where there are too few rows. One that is named does not."""
    shown = CONFIDENCE.get()
    levels = sorted({*_CONFIDENCES, shown} - {_AS_MEASURED})
    CONFIDENCE.widget(
        st.segmented_control,
        "Confidence that the limits hold on new cases",
        [*levels, _AS_MEASURED],
        format_func=lambda level: "As measured" if level == _AS_MEASURED else percent(level, 6),
        required=True,
        help=define("confidence"),
    )
    return CONFIDENCE.given() or "default"


def _aim(options: Mapping[str, Any]) -> str | None:
    """Until one is chosen, this shows the aim that follows from the costs and the limits."""
    shown = chosen = AIM.get()
    with suppress(InputError):  # the answer's place says what is wrong
        shown = chosen or request_from(options, 0.5).aim
    AIM.widget_at(
        shown,
        st.segmented_control,
        "Aim: what to make best within the limits",
        AIMS,
        format_func=str.capitalize,
        required=True,
        help=define("aim"),
    )
    return chosen


def _box(name: str, setting: Setting[Any], placeholder: str = "any") -> float | None:
    return _number(setting, OPTIONS[name].label, OPTIONS[name].term, placeholder)


def _ranges() -> dict[str, Any]:
    st.caption(
        "Give either range, or both. You get the rule whose worst case is closest to the best."
    )
    spans = {}
    for (name, ends), column in zip(RANGES.items(), st.columns(2, gap="medium"), strict=True):
        with column:
            spans[name] = _range(ends, OPTIONS[name].label, OPTIONS[name].term)
    return spans


def _range(ends: list[_Optional], name: str, term: str | None) -> Span | None:
    left, right = st.columns(2)
    with left:
        low = _number(ends[0], f"Lowest {name}", term)
    with right:
        high = _number(ends[1], f"Highest {name}")
    if low is not None and high is not None:
        return low, high
    if (low, high) != (None, None):
        st.caption(f"The range of the {term} counts once it has both ends.")
    return None


def _current_rule(
    source: Source, left: Container, right: Container
) -> tuple[str, float | None] | None:
    private = DATA.get() == UPLOAD
    models = {in_address(model, private=private): model for model in source.validation.models}
    chosen = CURRENT.get()
    model = models.get(chosen or "")
    CURRENT.widget_at(
        None if model is None else chosen,
        left.selectbox,
        "Model in use today",
        list(models),
        index=None,
        format_func=models.__getitem__,
        placeholder="none",
        help="The savings are measured against it, or else against 0.5 on probabilities.",
    )
    if chosen and model is None:
        left.warning("The model in use today is not among these, so no saving counts it.")
    threshold = None
    if isinstance(source.validation, ScoreSpace):
        with right:
            threshold = number_box(
                CURRENT_THRESHOLD, "Its threshold", "a number", disabled=model is None
            )
    return None if model is None else (model, threshold)


def _selector(source: Source, limited: bool, ranged: bool) -> str | None:
    """Limits or ranges choose the rule themselves, but a fitted score can be held to limits."""
    names = list(SELECTORS)
    titles = {name: SELECTORS[name].title for name in names}
    if limited or ranged:
        fitted = [name for name in names if isinstance(SELECTORS[name], CalibratedSelector)]
        names = [DEFAULT_SELECTOR, *(fitted if limited else ())]
        titles[DEFAULT_SELECTOR] = "One model and a threshold"
    name: str = SELECTOR.get() if SELECTOR.get() in names else DEFAULT_SELECTOR
    SELECTOR.widget_at(
        name,
        st.selectbox,
        "Selector",
        names,
        format_func=titles.__getitem__,
        disabled=len(names) == 1,
        help=define("selector"),
    )
    if (limited or ranged) and name == DEFAULT_SELECTOR:
        st.caption(f"Your {'limits' if limited else 'ranges'} choose the rule.")
        return None
    if obstacle := SELECTORS[name].obstacle(source.validation):
        st.warning(literal(f"{obstacle} {SELECTORS[DEFAULT_SELECTOR].title} is used instead."))
        return None
    st.caption(SELECTORS[name].summary)
    return name


def _number(
    setting: Setting[Any], label: str, term: str | None = None, placeholder: str = "any"
) -> float | None:
    """A box that may be left empty."""
    tip = term and define(term)
    number_box(setting, label, _wanted(setting, label), placeholder=placeholder, help=tip)
    return setting.given()


def _wanted(setting: Setting[Any], label: str) -> str:
    if setting is PRIOR:
        return "a percentage above 0 and below 100, or a share such as 1 in 500"
    if setting in (COST_FN, COST_FP):
        return f"a cost above 0, within a factor of {EXTREME:g} of 1"
    return "a percentage from 0 to 100" if "%" in label else f"a number from 0 to {EXTREME:g}"
