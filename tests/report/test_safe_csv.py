import csv
import io

import numpy as np
import pandas as pd
import pytest

from rocviz.report.safe_csv import csv_bytes


def cells(content, delimiter=","):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=delimiter))


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "a;=1", "a\n=1"]
)
def test_text_never_starts_a_formula(text):
    content = csv_bytes({text: [text], "n": [1]})
    for delimiter in ",;\t":
        for row in cells(content, delimiter):
            assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)
    assert cells(content)[1][0].replace("'", "") == text


def test_numbers_are_exact_and_gaps_are_empty():
    frame = pd.DataFrame({"model": ["Forêt, k=5", None], "cut": [-0.1 - 0.2, np.nan]})
    assert cells(csv_bytes(frame)) == [
        ["model", "cut"],
        ["Forêt, k=5", "-0.30000000000000004"],
        ["", ""],
    ]
