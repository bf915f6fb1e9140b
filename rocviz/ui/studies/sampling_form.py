"""The settings of a new sampling run."""

import streamlit as st

from rocviz.data.catalog import CATALOG, NOT_PUBLIC, is_available, names_in
from rocviz.live.glossary import define
from rocviz.study.plan import UPLOAD
from rocviz.study.sampling.study import DEFAULT_DATASETS, MAX_REPEATS, SamplingStudy, check_table
from rocviz.ui.state.settings import Setting, some_of
from rocviz.ui.studies.run_panel import Request
from rocviz.ui.upload.feature_controls import table_for_new_study
from rocviz.ui.widgets.boxes import number_box, whole_number

_REPEATS = Setting("new-repeats", SamplingStudy.repeats, whole_number(1, MAX_REPEATS))
_SEED = Setting("new-seed", SamplingStudy.seed, whole_number(0, 2**31 - 1))


def new_run_form() -> Request:
    upload = table_for_new_study()
    own = [UPLOAD] if upload is not None else []
    titles = {name: CATALOG[name].title for name in (*names_in("sampling"), *CATALOG)}
    if upload is not None:
        titles = {UPLOAD: upload.name} | titles
    opening = own or [name for name in DEFAULT_DATASETS if is_available(name)]
    names = some_of("new-datasets", titles, opening).widget(
        st.multiselect, "Data sets", list(titles), format_func=titles.__getitem__
    )
    st.caption(
        f"The paper also used {' and '.join(NOT_PUBLIC.values())}, which are not public."
        + ("" if own else " To study your own table of features, upload it on Explore first.")
    )
    if missing := [CATALOG[n].title for n in names if n != UPLOAD and not is_available(n)]:
        st.caption(f":material/download: The run will download {', '.join(missing)}.")
    left, right = st.columns(2)
    with left:
        repeats = number_box(
            _REPEATS,
            "Repeats",
            f"a whole number from 1 to {MAX_REPEATS}",
            help="Each repeat splits the rows in two. Each half trains once and is tested on once.",
        )
    with right:
        seed = number_box(_SEED, "Seed", "a whole number of 0 or more", help=define("seed"))
    if upload is not None and UPLOAD in names:
        check_table(upload)
    return Request(SamplingStudy(names, repeats, seed), upload if UPLOAD in names else None)
