from streamlit.testing.v1 import AppTest

from rocviz.paths import SITE
from rocviz.study.jobs.runner import execute
from rocviz.study.jobs.runs import run_for
from rocviz.study.sampling.study import SamplingStudy
from tests.study.toy import InProcess, own_table


def test_advice_on_an_upload_starts_at_its_own_share_of_positives(tmp_path, monkeypatch):
    monkeypatch.setenv("ROCVIZ_HOME", str(tmp_path))
    monkeypatch.setenv("ROCVIZ_SHARED", "0")
    run = run_for(SamplingStudy(("upload",), repeats=1), own_table())
    execute(run, InProcess())
    app = AppTest.from_file(str(SITE / "pages" / "sampling.py"), default_timeout=60)
    app.query_params["sampling-run"] = run.id
    assert any("Where 33.3% of cases" in text.value for text in app.run().markdown)
