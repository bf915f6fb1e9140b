"""An example file of each kind, to try or to download."""

from dataclasses import dataclass

import streamlit as st

from rocviz.paths import ASSETS
from rocviz.ui.upload.state import File, Upload, set_upload


@dataclass(frozen=True)
class Example:
    file_name: str
    title: str
    description: str
    sketch: str

    def content(self) -> bytes:
        return (ASSETS / "examples" / self.file_name).read_bytes()

    def use(self) -> None:
        set_upload(Upload(File(self.file_name, self.content())))


EXAMPLES = (
    Example(
        "scores.csv",
        "Scores",
        "The true label, and a column of scores for each model.",
        "label,logistic,forest\n1,0.62,0.91\n0,0.35,0.08",
    ),
    Example(
        "scores-long.csv",
        "Long scores",
        "A row for each model and case, as cross-validation writes them.",
        "model,fold,y_true,y_score\nlogistic,1,1,0.62\nforest,1,1,0.91",
    ),
    Example(
        "classifiers.csv",
        "Classifiers",
        "Tests or rules that just say yes or no, with their counts, or their fpr and tpr.",
        "name,tp,fp,fn,tn\nchecklist,104,120,96,680\nexpert,146,104,54,696",
    ),
    Example(
        "features.csv",
        "Features",
        "A table with a label column. rocviz trains the models for you.",
        "months,contract,churned\n3,monthly,yes\n48,two years,no",
    ),
    Example(
        "amounts.csv",
        "Scores and amounts",
        "Each case has its own money at stake, which can be the cost of a miss.",
        "fraud,forest,amount\n1,0.91,1250.00\n0,0.08,29.04",
    ),
)


def welcome() -> None:
    """What to bring, for a visitor who has uploaded nothing yet."""
    st.subheader("Bring your own data", anchor=False)
    st.markdown(
        "Upload a CSV, Excel, JSON or Parquet file in the sidebar, or try a simulated example. "
        "rocviz works out what the columns are, and you can change each guess."
    )
    for row in (EXAMPLES[:2], EXAMPLES[2:]):
        for example, column in zip(row, st.columns(len(row), border=True), strict=True):
            with column:
                st.markdown(f"**{example.title}**  \n{example.description}")
                st.code(example.sketch, language=None)
                with st.container(horizontal=True):
                    st.button("Try it", key=f"try-{example.file_name}", on_click=example.use)
                    _download(example, "Download", "welcome")


def example_list() -> None:
    for example in EXAMPLES:
        with st.container(horizontal=True, horizontal_alignment="distribute", gap=None):
            key = f"example-{example.file_name}"
            st.button(example.title, key=key, type="tertiary", on_click=example.use)
            _download(example, "CSV", "list")


def _download(example: Example, label: str, place: str) -> None:
    st.download_button(
        label,
        example.content,
        example.file_name,
        "text/csv",
        key=f"download-{place}-{example.file_name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
