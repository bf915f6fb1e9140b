"""Decide's inputs: the conditions in view, and limits, ranges and rare options folded away."""

from decimal import Decimal
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from rocviz.core.limits import Limit
from rocviz.core.methods.selectors import DEFAULT_SELECTOR, SELECTORS, selector_named
from rocviz.core.numbers import parse_share, significant
from rocviz.core.ranges import Span
from rocviz.core.roc.spaces import ScoreSpace
from rocviz.decision.baselines import CUSTOMARY_THRESHOLD
from rocviz.decision.request import DEFAULT_VOLUME, MAX_VOLUME, Options
from rocviz.ui.state.conditions import COST_FN, COST_FP, EXTREME, PRIOR, current_metric, own_prior
from rocviz.ui.state.settings import Setting
from rocviz.ui.state.source import Source
from rocviz.ui.widgets.glossary import define
from rocviz.ui.widgets.text import literal

_Optional = Setting[float | None]


def _optional(name: str, top: float = 1) -> _Optional:
    def parse(text: str) -> float:
        if not 0 <= (value := parse_share(text)) <= top:
            raise ValueError(text)
        return value

    return Setting(name, None, parse)


def _volume(text: str) -> int:
    if not 1 <= (volume := int(text)) <= MAX_VOLUME:
        raise ValueError(text)
    return volume


VOLUME = Setting("volume", DEFAULT_VOLUME, _volume)
SELECTOR = Setting("selector", DEFAULT_SELECTOR, lambda text: selector_named(text).name)
LIMITS = {
    name: _optional(name.replace("_", "-"))
    for name in ("min_sensitivity", "max_fpr", "min_ppv", "max_flag_rate")
}
MAX_FLAGS = _optional("max-flags", MAX_VOLUME)
PRIOR_RANGE = (_optional("prior-low"), _optional("prior-high"))
RATIO_RANGE = (_optional("ratio-low", EXTREME), _optional("ratio-high", EXTREME))

_LIMIT_LABELS = {
    "min_sensitivity": ("Least sensitivity (%)", "sensitivity"),
    "max_fpr": ("Greatest FPR (%)", "FPR"),
    "min_ppv": ("Least PPV (%)", "PPV"),
    "max_flag_rate": ("Greatest flag rate (%)", "flag rate"),
}


def folded_input(source: Source) -> tuple[Options, DeltaGenerator]:
    """Limits, ranges and rare options. The container is the place for more under the ranges."""
    with _fold("Limits: a least sensitivity, a cap on flags…", *LIMITS.values(), MAX_FLAGS):
        options = _limits()
    with _fold("Ranges: unsure of the prior or the costs?", *PRIOR_RANGE, *RATIO_RANGE):
        options |= _ranges()
        under_ranges = st.container()
    with _fold("Today's rule, and other selectors", SELECTOR):
        *today, choice = st.columns([1, 1, 2])
        options["current"] = _current_rule(source, *today)
        with choice:
            options["selector"] = _selector(source)
    return options, under_ranges


def ease(limit: Limit, volume: int | None) -> None:
    """Put an eased limit in force. With `volume`, a flag rate stays a number of flags."""
    if limit.name != "max_flag_rate":
        LIMITS[limit.name].set(limit.value)
    else:
        LIMITS[limit.name].set(limit.value if volume is None else None)
        MAX_FLAGS.set(None if volume is None else float(limit.flags_in(volume)))


def set_prior_range(prior: float, span: Span) -> None:
    for setting, value in zip((PRIOR, *PRIOR_RANGE), (prior, *span), strict=True):
        setting.receive(value)


def _fold(title: str, *settings: Setting[Any]) -> DeltaGenerator:
    """An expander that opens when something in it is set, and does not shut by itself."""
    in_use = any(setting.get() != setting.default for setting in settings)
    key = f"opened:{title}"
    st.session_state[key] = in_use or st.session_state.get(key, False)
    return st.expander(title, expanded=st.session_state[key])


def conditions_input(source: Source) -> Options:
    left, right = st.columns(2, wrap=False)
    with left:
        assumed = f"{significant(100 * own_prior(source))}, assumed"
        prior = _number(PRIOR, "Prior (% positive)", "prior", scale=100, placeholder=assumed)
    with right:
        volume = VOLUME.widget(
            st.number_input,
            "Volume (cases)",
            1,
            MAX_VOLUME,
            step=1000,
            help="How many cases to count for: a day's, say, or a year's.",
        )
    left, right = st.columns(2, wrap=False)
    with left:
        cost_fn = _number(COST_FN, "Cost of a miss", "FN cost")
    with right:
        cost_fp = _number(COST_FP, "Cost of a false alarm", "FP cost")
    return Options(
        prior=prior, cost_fn=cost_fn, cost_fp=cost_fp, volume=volume, metric=current_metric()
    )


def _limits() -> Options:
    st.caption("Fill in any of these. You get the cheapest rule that meets them all.")
    *columns, last = st.columns(len(LIMITS) + 1, vertical_alignment="bottom")
    values = {}
    for name, column in zip(LIMITS, columns, strict=True):
        with column:
            values[name] = _number(LIMITS[name], *_LIMIT_LABELS[name], scale=100)
    with last:
        flags = _number(MAX_FLAGS, f"Most flags in {VOLUME.get():,} cases")
    return Options(
        min_sensitivity=values["min_sensitivity"],
        max_fpr=values["max_fpr"],
        min_ppv=values["min_ppv"],
        max_flag_rate=values["max_flag_rate"],
        max_flags=flags,
    )


def _ranges() -> Options:
    st.caption(
        "Give either range, or both. You get the rule whose worst case is closest to the best."
    )
    left, right = st.columns(2, gap="medium")
    with left:
        priors = _range(PRIOR_RANGE, "prior (%)", "prior", 100)
    with right:
        ratios = _range(RATIO_RANGE, "cost ratio", "cost ratio", 1)
    return Options(prior_range=priors, cost_ratio_range=ratios)


def _range(ends: tuple[_Optional, _Optional], name: str, term: str, scale: int) -> Span | None:
    left, right = st.columns(2)
    with left:
        low = _number(ends[0], f"Lowest {name}", term, scale=scale)
    with right:
        high = _number(ends[1], f"Highest {name}", scale=scale)
    if low is not None and high is not None:
        return low, high
    if (low, high) != (None, None):
        st.caption(f"The range of the {term} counts once it has both ends.")
    return None


def _current_rule(
    source: Source, left: DeltaGenerator, right: DeltaGenerator
) -> tuple[str, float | None] | None:
    """These hold an upload's column names, so they stay out of the address."""
    model = left.selectbox(
        "Model in use today",
        source.validation.models,
        index=None,
        key="current-model",
        persist_state="session",
        placeholder="none",
        help="The savings are measured against it, or else against 0.5 on probabilities.",
    )
    if not isinstance(source.validation, ScoreSpace):
        return None if model is None else (model, None)
    threshold = right.number_input(
        "Its threshold",
        value=CUSTOMARY_THRESHOLD,
        format="%.15g",
        key="current-threshold",
        persist_state="session",
        disabled=model is None,
    )
    return None if model is None else (model, threshold)


def _selector(source: Source) -> str | None:
    overruled = any(setting.get() is not None for setting in (*LIMITS.values(), MAX_FLAGS)) or any(
        low.get() is not None and high.get() is not None for low, high in (PRIOR_RANGE, RATIO_RANGE)
    )
    name = SELECTOR.widget(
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
    setting: Setting[Any],
    label: str,
    term: str | None = None,
    *,
    scale: int = 1,
    placeholder: str = "any",
) -> float | None:
    """A box that may be left empty, and shows the setting times `scale`."""
    key = f"widget:{setting.name}"

    def changed() -> None:
        typed = st.session_state[key]
        value = None if typed is None else float(Decimal(repr(typed)) / scale)
        setting.receive(value)
        if value is not None and setting.get() != value:
            st.toast(literal(_refusal(setting, label, typed)), icon=":material/error:")

    value: float | None = setting.get()
    st.session_state[key] = None if value is None else float(Decimal(repr(value)) * scale)
    st.number_input(
        label,
        value=None,
        step=1.0,
        format="%.10g",
        key=key,
        on_change=changed,
        placeholder=placeholder,
        help=term and define(term),
    )
    return value


def _refusal(setting: Setting[Any], label: str, typed: float) -> str:
    if setting is PRIOR:
        wanted = "a percentage above 0 and below 100"
    elif setting in (COST_FN, COST_FP):
        wanted = f"a cost above 0, within a factor of {EXTREME:g} of 1"
    else:
        wanted = "a percentage from 0 to 100" if "%" in label else f"a number from 0 to {EXTREME:g}"
    return f"{label} cannot be {typed:g}, and is unchanged. Use {wanted}."
