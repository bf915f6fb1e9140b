"""JSON, SPSS, Stata, and the rarer forms of Parquet, workbooks and text."""

import gzip
import io
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import xlwt

from rocviz.core.errors import InputError
from tests.inputs.outputs import CHANCE, CONFIDENCE, ROWS, SAID, TRUTH, named, only_scores
from tests.inputs.tables import table_of, understood

FRAME = pd.DataFrame({"id": [f"c{row}" for row in range(ROWS)], "label": TRUTH, "p": CHANCE})
TABLE = pa.Table.from_pandas(FRAME)
PAIRS = np.column_stack([1 - CHANCE, CHANCE])
NESTED = [
    {"truth": {"label": bool(y)}, "out": {"p": list(p)}}
    for y, p in zip(TRUTH, PAIRS.tolist(), strict=True)
]
PIPELINE = [
    {
        "y": int(y),
        "out": [
            {"label": f"LABEL_{said}", "score": c},
            {"label": f"LABEL_{1 - said}", "score": 1 - c},
        ],
    }
    for y, said, c in zip(TRUTH, SAID, CONFIDENCE, strict=True)
]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def parquet(table, **options):
    pq.write_table(table, saved := io.BytesIO(), **options)
    return saved.getvalue()


def stata(frame, version):
    frame.to_stata(saved := io.BytesIO(), write_index=False, version=version)
    return saved.getvalue()


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Scores")
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def delta(table, **encodings):
    return parquet(table, use_dictionary=False, column_encoding=encodings, compression="zstd")


WIDE = FRAME.assign(**{f"x{n}": 3 for n in range(25)})
SAVED = {
    "JSON Lines": lambda: FRAME.to_json(orient="records", lines=True),
    "JSON Lines, gzipped": lambda: gzip.compress(lines(NESTED).encode("utf-8-sig")),
    **{
        f"JSON by {orient}": lambda orient=orient: FRAME.to_json(orient=orient, indent=2)
        for orient in ("records", "columns", "index", "split", "table")
    },
    "JSON Lines with remarks": lambda: f"```json\n// scores\n{lines(NESTED)}```\n",
    "JSON lists": lambda: json.dumps(FRAME.to_dict("list")),
    "nested JSON": lambda: json.dumps({"count": ROWS, "results": NESTED}),
    "a pipeline's JSON": lambda: lines(PIPELINE),
    "nested Parquet": lambda: parquet(pa.Table.from_pylist(NESTED), row_group_size=100),
    "a pipeline's Parquet": lambda: parquet(pa.Table.from_pylist(PIPELINE), row_group_size=100),
    "DELTA": lambda: delta(TABLE, id="DELTA_BYTE_ARRAY", label="DELTA_BINARY_PACKED"),
    "DELTA lengths": lambda: delta(TABLE, id="DELTA_LENGTH_BYTE_ARRAY"),
    "tensors": lambda: parquet(
        pa.table(
            {
                "label": TRUTH,
                "p": pa.FixedShapeTensorArray.from_numpy_ndarray(PAIRS),
                "image": pa.FixedShapeTensorArray.from_numpy_ndarray(np.zeros((ROWS, 8, 8))),
            }
        )
    ),
    "xls": lambda: xls([list(FRAME), *FRAME.to_numpy().tolist()]),
    "Stata": lambda: stata(FRAME, 118),
    "old Stata": lambda: stata(FRAME.assign(label=pd.Categorical(named(TRUTH, "No", "Yes"))), 114),
    "wide, with semicolons": lambda: WIDE.assign(why="late; new").to_csv(index=False),
    "wide, with bars": lambda: WIDE.assign(**{"a|b": "late|new"}).to_csv(index=False),
}


@pytest.mark.parametrize("how", SAVED)
def test_same_as_the_clean_file(how):
    np.testing.assert_allclose(only_scores(understood(SAVED[how]())), CHANCE, atol=1e-12)


@pytest.mark.parametrize("records", [NESTED, PIPELINE, [*NESTED, {"late": 1}]])
def test_long_json_lines_read_as_short_ones_do(records, monkeypatch):
    short = understood(lines(records))
    monkeypatch.setattr("rocviz.inputs.reading.records._QUICK_BYTES", 0)
    long = understood(lines(records))
    assert long.account == short.account and (only_scores(long) == only_scores(short)).all()


def test_faults_in_json_name_their_line():
    start = '{"y": 1, "p": 0.9}\n\n{"y": 0, "p": 0.2}\n'
    with pytest.raises(InputError, match="Row 4, column 'p', holds 'timeout'"):
        understood(start + '{"y": 0, "p": "timeout"}\n')
    with pytest.raises(InputError, match="Line 4 is not valid JSON"):
        understood(start + '{"y": 0, "p')


def test_spss_keeps_the_order_of_labels_and_its_declared_gaps(tmp_path):
    frame = pd.DataFrame({"y": [1, 2, 2, 1], "band": [1, 3, 2, 1], "points": [4, 30, 999, 7]})
    labels = {"y": {1: "no", 2: "yes"}, "band": {1: "quiet", 2: "odd", 3: "loud"}}
    path = tmp_path / "x.sav"
    pyreadstat.write_sav(
        frame, path, variable_value_labels=labels, missing_ranges={"points": [999]}
    )
    sample = understood(path.read_bytes()).validation.sample
    assert sample.scores["band"].tolist() == [1, 3, 1] and sample.labels.tolist() == [0, 1, 0]
    with pytest.raises(InputError, match="SPSS file is damaged"):
        table_of(path.read_bytes()[:200])


def test_ordered_categories_in_parquet():
    steps = np.digitize(CHANCE, [0.1, 0.5])
    band = pd.Categorical.from_codes(steps, ["quiet", "odd", "loud"], ordered=True)
    assert (
        only_scores(understood(pd.DataFrame({"y": TRUTH, "b": band}).to_parquet())) == steps + 1
    ).all()


LONG = b"x" * 50_000
SWOLLEN = {
    "fixed bytes": lambda: parquet(pa.table({"a": pa.array([LONG] * 100, pa.binary(len(LONG)))})),
    "large bytes": lambda: parquet(pa.table({"a": pa.array([LONG] * 100, pa.large_binary())})),
    "DELTA": lambda: delta(pa.table({"a": [LONG] * 100}), a="DELTA_BYTE_ARRAY"),
    "nested text": lambda: parquet(pa.table({"a": [{"b": [LONG]}] * 100})),
    "a note in xls": lambda: xls([["x" * 30_000]] * 100),
    "ever new fields": lambda: lines({f"k{n}": 1} for n in range(2_000)),
}


@pytest.mark.parametrize("how", SWOLLEN)
def test_a_small_file_that_would_swell_is_refused(how, monkeypatch):
    monkeypatch.setenv("ROCVIZ_MAX_MB", "1")
    content = SWOLLEN[how]()
    assert len(content) < 500_000
    with pytest.raises(InputError, match="ROCVIZ_MAX_MB"):
        table_of(content)
