"""Estimating the prior from scores of the deployment that have no labels."""

from weakref import ref

import streamlit as st

from rocviz.core.errors import InputError
from rocviz.core.phrases import listed
from rocviz.core.roc.spaces import with_rows
from rocviz.core.stats.prevalence import PriorEstimate, estimate_prior
from rocviz.inputs.roles.unlabelled import scores_at_hand
from rocviz.ui.decide.inputs import UNLABELLED, set_prior_range
from rocviz.ui.state.source import Source
from rocviz.ui.upload.panel import FILE_TYPES
from rocviz.ui.upload.state import current_upload
from rocviz.ui.widgets.files import KeptFile, kept_file_input
from rocviz.ui.widgets.text import literal, show_error

_KEPT = "prior estimate"


def prior_estimate_input(source: Source) -> PriorEstimate | None:
    """Draw the uploader and what it found. Nothing changes until the visitor says so."""
    try:
        models = with_rows(source.validation, "Estimating the prior").models
    except InputError as obstacle:
        st.caption(literal(str(obstacle)))
        return None
    file = kept_file_input(
        "Or estimate the prior from unlabelled scores",
        UNLABELLED,
        FILE_TYPES,
        help=literal(f"Scores of new cases, from one or more of these models: {listed(models)}."),
    )
    if file is None:
        st.session_state.pop(_KEPT, None)
        return None
    try:
        estimate = _estimate(source, file)
    except InputError as error:
        show_error(error)
        return None
    st.markdown(literal(estimate.sentence))
    for warning in estimate.warnings:
        st.warning(literal(warning), icon=":material/warning:")
    st.button(
        "Use as the prior and its range",
        on_click=set_prior_range,
        args=(_short(estimate.prior), (_short(estimate.low), _short(estimate.high))),
    )
    return estimate


def _estimate(source: Source, file: KeptFile) -> PriorEstimate:
    """Kept in the session, since a built-in source is shared among visitors."""
    estimate: PriorEstimate
    made_from, made_for, estimate = st.session_state.get(_KEPT, (None, None, None))
    if made_from is not file or made_for() is not source:
        with st.spinner("Estimating the prior…"):
            upload = None if source.fits else current_upload()
            account = upload.interpretation.account if upload else None
            conversions = account.conversions if account else {}
            scores = scores_at_hand(file.table, source.validation.models, (), conversions)
            estimate = estimate_prior(source.validation, scores)
        st.session_state[_KEPT] = (file, ref(source), estimate)
    return estimate


def _short(share: float) -> float:
    """Four digits, unless that would round up to certainty."""
    rounded = float(f"{share:.4g}")
    return rounded if rounded < 1 else share
