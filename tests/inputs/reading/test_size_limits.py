import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from rocviz.core.errors import InputError
from rocviz.inputs.roles.features import understand_features
from tests.inputs.tables import CLEAN, LABELS, roles_of, table_of, understood

LARGE = b"label,score\n" + b"1,0.5\n0,0.2\n" * 100_000


def sheet_with(cells):
    book = openpyxl.Workbook()
    for cell, value in ({"A1": "label"} | cells).items():
        book.active[cell] = value
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    ("variable", "limit", "content", "message"),
    [
        ("ROCVIZ_MAX_MB", 1, LARGE, "The file has more than 1 MB"),
        ("ROCVIZ_MAX_MB", 1, gzip.compress(LARGE), "Unpacked, the file has more than 1 MB"),
        ("ROCVIZ_MAX_MB", 1, pd.DataFrame({"a": ["x" * 9999] * 200}).to_parquet(), "Unpacked"),
        ("ROCVIZ_MAX_MB", 1, "a" + ",b" * 999 + "\n" * 999 + "1" + ",2" * 999, "In memory"),
        (
            "ROCVIZ_MAX_MB",
            2000,
            sheet_with({f"ZZ{4_000 * n}": 1 for n in range(1, 200)}),
            "In memory",
        ),
        ("ROCVIZ_MAX_ROWS", 7, CLEAN, "more than 7 rows"),
        ("ROCVIZ_MAX_ROWS", 7, CLEAN.replace("\n", "\r"), "more than 7 rows"),
        ("ROCVIZ_MAX_ROWS", 7, pd.DataFrame({"label": LABELS}).to_parquet(), "more than 7 rows"),
        ("ROCVIZ_MAX_COLUMNS", 2, CLEAN, "more than 2 columns"),
        ("ROCVIZ_MAX_MODELS", 1, CLEAN, "more than 1 models"),
        ("ROCVIZ_MAX_ROWS", "many", CLEAN, "whole number"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_past_a_limit_the_message_names_it(monkeypatch, variable, limit, content, message):
    monkeypatch.setenv(variable, str(limit))
    with pytest.raises(InputError, match=message) as error:
        understood(content)
    assert variable in str(error.value)


def test_a_long_note_filled_down_counts_in_every_row(monkeypatch):
    with zipfile.ZipFile(io.BytesIO(sheet_with({"A2": "x" * 30_000}))) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    rows = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(3, 99))
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = parts[sheet].replace(b"</sheetData>", f"{rows}</sheetData>".encode())
    parts["xl/sharedStrings.xml"] = f"<sst><si><t>{'x' * 30_000}</t></si></sst>"
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as book:
        for name, content in parts.items():
            book.writestr(name, content)
    monkeypatch.setenv("ROCVIZ_MAX_MB", "1")
    with pytest.raises(InputError, match="repeated texts"):
        table_of(saved.getvalue())


def test_a_stray_cell_far_from_the_table_is_passed_over():
    table = table_of(sheet_with({"B1": "p", "A2": 1, "B2": 0.5, "AV1048576": "x", "XFD2": 1}))
    assert table.names == ("label", "p") and len(table) == 1
    assert table.notes == ("Passed over 'AV1048576' and 'XFD2', far outside the table.",)


def test_a_table_at_its_limits_is_read(monkeypatch):
    for name, limit in {"ROWS": 8, "COLUMNS": 3, "MODELS": 2}.items():
        monkeypatch.setenv(f"ROCVIZ_MAX_{name}", str(limit))
    assert len(understood(CLEAN).validation.sample) == 8


def test_a_row_longer_than_the_search_for_the_header():
    with pytest.raises(InputError, match="columns"):
        table_of("a," * 3_000_000)


def test_rows_to_train_on_have_their_own_limit(monkeypatch):
    monkeypatch.setenv("ROCVIZ_MAX_TRAINING_ROWS", "7")
    with pytest.raises(InputError, match="ROCVIZ_MAX_TRAINING_ROWS"):
        understand_features(roles_of(CLEAN))


def test_a_hundred_models():
    rng = np.random.default_rng(0)
    scores = {f"run {number}": rng.random(40).round(6) for number in range(100)}
    assert understood({"y": LABELS * 5} | scores).validation.models == tuple(scores)
