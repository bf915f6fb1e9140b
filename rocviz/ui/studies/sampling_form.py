"""The settings of a new sampling run."""

import streamlit as st

from rocviz.data.catalog import CATALOG, NOT_PUBLIC, is_available, names_in
from rocviz.live.glossary import define
from rocviz.study.plan import UPLOAD
from rocviz.study.sampling.study import DEFAULT_DATASETS, MAX_REPEATS, SamplingStudy, check_table
from rocviz.ui.studies.run_panel import Request
from rocviz.ui.upload.panel import uploaded_dataset


def new_run_form() -> Request:
    upload = uploaded_dataset()
    own = [UPLOAD] if upload is not None else []
    names = st.multiselect(
        "Data sets",
        list(dict.fromkeys([*own, *names_in("sampling"), *CATALOG])),
        own or [name for name in DEFAULT_DATASETS if is_available(name)],
        format_func=lambda name: "Your table" if name == UPLOAD else CATALOG[name].title,
    )
    st.caption(
        f"The paper also used {' and '.join(NOT_PUBLIC.values())}, which are not public."
        + ("" if own else " To study your own table of features, upload it on Explore first.")
    )
    if missing := [CATALOG[n].title for n in names if n != UPLOAD and not is_available(n)]:
        st.caption(f":material/download: The run will download {', '.join(missing)}.")
    left, right = st.columns(2)
    repeats = left.number_input(
        "Repeats",
        1,
        MAX_REPEATS,
        SamplingStudy.repeats,
        help="Each repeat splits the rows in two. Each half trains once and is tested on once.",
    )
    seed = right.number_input("Seed", 0, 2**31 - 1, SamplingStudy.seed, help=define("seed"))
    if upload is not None and UPLOAD in names:
        check_table(upload)
    return Request(SamplingStudy(tuple(names), repeats, seed), upload if UPLOAD in names else None)
