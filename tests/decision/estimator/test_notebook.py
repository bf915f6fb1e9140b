from pathlib import Path

import nbformat
from nbclient import NotebookClient

import rocviz

NOTEBOOK = Path(__file__).parents[3] / "examples" / "churn.ipynb"


def test_the_example_goes_from_a_raw_table_to_a_checked_exported_rule(tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    notebook.cells.append(
        nbformat.v4.new_code_cell("assert check.passed and 0 < flagged.mean() < 1")
    )
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    saved = rocviz.load(tmp_path / "churn-rule" / "decision.json")
    assert saved.guarantee.guaranteed and saved.pick.tpr > 0.7
