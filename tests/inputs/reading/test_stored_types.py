import io
import subprocess
import sys
from uuid import UUID

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

import rocviz
from rocviz.inputs.reading import read_table

ID = UUID("f81d4fae-7dec-11d0-a765-00a0c91e6bf6")


def test_apply_keeps_ids_bytes_and_periods(tmp_path):
    frame = pd.DataFrame({"month": pd.PeriodIndex(["2020-01", None], freq="M"), "s": [0.9, 0.1]})
    table = pa.Table.from_pandas(frame).append_column("id", pa.array([ID.bytes, None], pa.uuid()))
    table = table.append_column("hash", pa.array([b"\xff\x00", b"ab"]))
    pq.write_table(table, tmp_path / "new.parquet")
    rocviz.select([1, 0], {"s": [0.9, 0.1]}).save(tmp_path / "d.json")
    # A new process knows nothing of pandas' types, while this one does.
    command = [sys.executable, "-m", "rocviz", "apply", "d.json", "new.parquet"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).splitlines() == [
        "month,s,id,hash,flagged",
        f"2020-01,0.9,{ID},ff00,1",
        ",0.1,,6162,0",
    ]
    assert read_table((tmp_path / "new.parquet").read_bytes(), "")["month"].written(0) == "2020-01"


def test_a_uuid_from_a_database_and_a_duration_are_spelt_out(tmp_path):
    duckdb.sql(f"SELECT UUID '{ID}' AS id").write_parquet(str(tmp_path / "ids.parquet"))
    assert read_table((tmp_path / "ids.parquet").read_bytes(), "")["id"].written(0) == str(ID)
    pq.write_table(pa.table({"wait": pa.array([90], pa.duration("s"))}), file := io.BytesIO())
    assert read_table(file.getvalue(), "")["wait"].written(0) == "0:01:30"
