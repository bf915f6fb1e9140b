"""Decide's inputs: the conditions in view, and limits, ranges and rare options folded away."""

import math
from collections.abc import Mapping
from hashlib import sha256
from itertools import chain
from typing import Any

import streamlit as st

from rocviz.core.limits import Limit
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, SELECTORS
from rocviz.core.numbers import parse_number, parse_share, significant
from rocviz.core.ranges import Span
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.decision.baselines import CUSTOMARY_THRESHOLD
from rocviz.decision.options import OPTIONS, addresses
from rocviz.decision.values import MAX_VOLUME, read_share
from rocviz.live.glossary import define
from rocviz.record.request import DEFAULT_VOLUME
from rocviz.study.plan import UPLOAD
from rocviz.ui.sidebar.source_panel import DATA
from rocviz.ui.state import tab
from rocviz.ui.state.conditions import COST_FN, COST_FP, EXTREME, PRIOR, own_prior
from rocviz.ui.state.settings import Setting
from rocviz.ui.state.source import Source
from rocviz.ui.streamlit_internals import Container
from rocviz.ui.widgets.boxes import number_box
from rocviz.ui.widgets.text import literal

UNLABELLED = "unlabelled"
"""The slot of the file from which the prior is estimated."""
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


def _threshold(text: str) -> float:
    if math.isnan(threshold := parse_number(text)):
        raise ValueError(text)
    return threshold


CURRENT: Setting[str | None] = Setting("current", None, str)
CURRENT_THRESHOLD = Setting("current-threshold", CUSTOMARY_THRESHOLD, _threshold)
VOLUME = _setting("volume", DEFAULT_VOLUME)
SELECTOR = _setting("selector", DEFAULT_SELECTOR)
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


def folded_input(source: Source) -> tuple[dict[str, Any], Container]:
    """Limits, ranges and rare options. The container is the place for more under the ranges."""
    with _fold("Limits: a least sensitivity, a cap on flags…", *LIMITS.values()):
        options = _limits()
    has_file = bool(tab.kept(UNLABELLED) or tab.lost(UNLABELLED))
    ends = chain(*RANGES.values())
    with _fold("Ranges: unsure of the prior or the costs?", *ends, in_use=has_file):
        options |= _ranges()
        under_ranges = st.container()
    with _fold("Today's rule, and other selectors", SELECTOR, CURRENT):
        *today, choice = st.columns([1, 1, 2])
        overruled = any(value is not None for value in options.values())
        options["current"] = _current_rule(source, *today)
        with choice:
            options["selector"] = _selector(source, overruled)
    return options, under_ranges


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
    left, right = st.columns(2, wrap=False)
    with left:
        prior = _box("prior", PRIOR, f"{significant(100 * own_prior(source))}, assumed")
    with right:
        label, tip = OPTIONS["volume"].label, OPTIONS["volume"].help.capitalize()
        volume = number_box(VOLUME, label, "a whole number of cases, from 1 to 1e15", help=tip)
    costs = _boxes({"cost_fn": COST_FN, "cost_fp": COST_FP}, "1, assumed", wrap=False)
    return costs | {"prior": prior, "volume": volume}


def _limits() -> dict[str, Any]:
    st.caption("Fill in any of these. You get the cheapest rule that meets them all.")
    return _boxes(LIMITS)


def _boxes(
    settings: Mapping[str, Setting[Any]], placeholder: str = "any", *, wrap: bool = True
) -> dict[str, Any]:
    values = {}
    columns = st.columns(len(settings), vertical_alignment="bottom", wrap=wrap)
    for (name, setting), column in zip(settings.items(), columns, strict=True):
        with column:
            values[name] = _box(name, setting, placeholder)
    return values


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
    models = {_in_address(model): model for model in source.validation.models}
    chosen = CURRENT.get()
    model = models.get(chosen or "")
    key = CURRENT.widget_showing(None if model is None else chosen)
    left.selectbox(
        "Model in use today",
        list(models),
        index=None,
        format_func=models.__getitem__,
        key=key,
        on_change=lambda: CURRENT.set(st.session_state[key]),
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


def _in_address(model: str) -> str:
    """An upload's column names stay private. A digest finds the same one, wherever it stands."""
    return sha256(model.encode()).hexdigest()[:8] if DATA.get() == UPLOAD else model


def _selector(source: Source, overruled: bool) -> str | None:
    name: str = SELECTOR.widget(
        st.selectbox,
        "Selector",
        list(SELECTORS),
        format_func=lambda name: SELECTORS[name].title,
        disabled=overruled,
        help=define("selector"),
    )
    if overruled:
        st.caption("Your limits or ranges choose the rule, in place of a selector.")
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
