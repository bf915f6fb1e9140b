"""What the run found about the paper: each claim, its verdict, and the way to its evidence."""

from collections import Counter

import pandas as pd
import streamlit as st

from rocviz.core.phrases import listed
from rocviz.live.glossary import define
from rocviz.study.jobs.store import Run
from rocviz.study.selection.claims import Finding, Verdict, judge
from rocviz.study.selection.study import SelectionStudy
from rocviz.ui.studies.downloads import Extract, csv_button
from rocviz.ui.studies.run_figures import derived, revision_of
from rocviz.ui.studies.run_panel import chosen_run
from rocviz.ui.studies.scripts import scroll_up_on_click
from rocviz.ui.studies.selection.view import FIGURE, VIEW, with_companions

_BADGES = {
    "holds": ":green-badge[✓ Holds]",
    "in part": ":orange-badge[◐ In part]",
    "fails": ":red-badge[✗ Fails]",
}
_HEADLINES = {
    "holds": "The paper's main claim holds here: ROCCH does worse than Exp-Cost-Min",
    "fails": "The paper's main claim fails here: ROCCH does as well as Exp-Cost-Min",
    "not tested": "This run cannot test the paper's main claim. Its own results are under Summary",
}
_COUNTED: dict[Verdict, tuple[str, str]] = {
    "holds": ("holds", "hold"),
    "in part": ("holds in part", "hold in part"),
    "fails": ("fails", "fail"),
    "not tested": ("needs another run", "need another run"),
}
_VIEWS = {"rocch": "Why", "summary": "Summary", "mismatch": "Mismatch"}


def claims_view(run: Run[SelectionStudy]) -> None:
    stages = tuple(map(revision_of, run.second_stages()))
    findings = derived(run, ("claims", stages), lambda: judge(with_companions(run)))
    st.markdown(
        f"#### {_HEADLINES[findings[0].verdict]}\n\n"
        "*ROCCH* takes the corner of the ROC convex hull that the prior and the costs call for. "
        f"*Exp-Cost-Min* takes the rule with the least expected cost.  \n{_tally(findings)}"
    )
    scroll_up_on_click("claims")
    with st.container(key="claims"):
        for finding in findings:
            if finding.verdict != "not tested":
                _row(finding, run)
    st.caption(
        f"**Regret:** {define('regret')} **Oracle:** {define('oracle')} The verdicts are worked "
        f"out from {'the precomputed runs' if run.precomputed else 'this run'}. Most compare "
        "means and are not significance tests, so the close ones may turn with another seed."
    )
    if untested := [finding for finding in findings if finding.verdict == "not tested"]:
        with st.expander("What this run cannot test"):
            st.markdown("\n".join(f"- **{f.claim.statement}.** {f.measured}" for f in untested))
    with st.expander("How each claim is judged"):
        st.markdown("\n".join(f"- **{f.claim.statement}.** {f.claim.test}" for f in findings))
        st.markdown("A claim holds *in part* if it meets some of its conditions.")
    rows = [
        (
            f.claim.statement,
            f.verdict,
            f.measured,
            f.claim.test,
            f.run.manifest.description,
            f.run.id,
        )
        for f in findings
    ]
    table = pd.DataFrame(rows, columns=["claim", "verdict", "measured", "test", "run", "run_id"])
    csv_button(table, Extract(run, "claims", {}))


def _tally(findings: list[Finding]) -> str:
    counts = Counter(finding.verdict for finding in findings if finding.claim.in_paper)
    parts = [
        f"{counts[verdict]} {one if counts[verdict] == 1 else several}"
        for verdict, (one, several) in _COUNTED.items()
        if counts[verdict]
    ]
    return f"Of the paper's {counts.total()} claims, {listed(parts)}."


def _row(finding: Finding, shown: Run[SelectionStudy]) -> None:
    claim = finding.claim

    def show_evidence() -> None:
        if finding.run.id != shown.id:
            chosen_run(SelectionStudy).set(finding.run.id)
        VIEW.set(claim.view)
        FIGURE.set(claim.figure)

    with st.container(horizontal=True):
        st.markdown(_BADGES[finding.verdict])
        st.markdown(f"**{claim.statement}.**  \n{finding.measured}")
        st.button(
            f":primary[{_VIEWS.get(claim.view, f'Figure {claim.figure}')}]",
            key=f"evidence:{claim.statement}",
            on_click=show_evidence,
            type="tertiary",
        )
