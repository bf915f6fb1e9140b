"""Write this folder's records, results and runs. README.md says how to run it."""

import json
import os
import shutil
import tempfile
from pathlib import Path

import programs
from programs import HERE, rocviz_command


class AfterFirstUnit:
    """Stands in for a Ctrl-C that arrives once a unit is in the ledger."""

    def __init__(self, run):
        self.run = run

    @property
    def signal(self):
        return 2 if self.run.ledger.count() else None


def store_decisions(scratch):
    results = {"applied": {}, "exported": {}}
    for name, arguments in (programs.WITHOUT_LIMITS | programs.WITH_LIMITS).items():
        code, record = rocviz_command(f"select {arguments} --json")
        assert code == 0, name
        (path := HERE / "records" / f"{name}.json").write_text(record, encoding="utf-8")
        results["applied"][name] = programs.applied(path)
        results["exported"][name] = programs.exported_flags(arguments, scratch)
    results["calls"] = {
        name: programs.attributes(keywords, scratch) for name, keywords in programs.calls().items()
    }
    results["learners"] = programs.learners()
    return results


def store_runs(home):
    from rocviz.study.pools import InProcess
    from rocviz.study.runner import execute
    from rocviz.study.store import Run

    os.environ["ROCVIZ_HOME"] = str(home)
    folders = {}
    for name, command in programs.STUDIES.items():
        assert rocviz_command(f"{command} --workers 1")[0] == 0, name
        (folders[name],) = {run.name for run in home.glob("runs/*")} - set(folders.values())
    study = Run(home / "runs" / folders["selection"]).study
    run = Run.create(home / "runs" / "interrupted", study)
    execute(run, InProcess(), stop=AfterFirstUnit(run))
    shutil.rmtree(HERE / "runs", ignore_errors=True)
    shutil.copytree(home / "runs", HERE / "runs")
    return folders


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        results = store_decisions(Path(scratch)) | {"runs": store_runs(Path(scratch))}
    (HERE / "results.json").write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
