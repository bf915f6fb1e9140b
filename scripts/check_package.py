"""Installs rocviz in a clean environment outside the checkout, and tries every command and page.

Usage: python -m scripts.check_package [--from wheel | git] [--python PYTHON]
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from rocviz.cli.main import COMMANDS
from tests.browser import driver, tour

CHECKOUT = Path(__file__).resolve().parents[1]
ROWS = 500
SMALL_RUN = ("--dataset", "habermans-survival", "--workers", "1")


def run(*words, **options):
    return subprocess.check_output(words, text=True, timeout=1200, **options)


def install_wheel(python, folder):
    """By way of the source distribution, with the image's versions of the dependencies."""
    uv, pins = (sys.executable, "-m", "uv", "--quiet"), CHECKOUT / "requirements" / "image.txt"
    run(*uv, "build", "--out-dir", folder, CHECKOUT)
    run(*uv, "venv", "--python", python, folder / "venv")
    (wheel,) = folder.glob("*.whl")
    run(*uv, "pip", "install", "--python", folder / "venv", "--constraint", pins, wheel)


def install_git(python, folder):
    """The last commit, as a user would install it: with pip, and the newest dependencies."""
    run(python, "-m", "venv", folder / "venv")
    run(folder / "venv" / "bin" / "pip", "install", "--quiet", f"git+{CHECKOUT.as_uri()}")


def try_commands(program, folder):
    tried = set()

    def rocviz(command, *words):
        tried.add(command)
        return run(program, command, *words, cwd=folder)

    (folder / "scores.csv").write_bytes(tour.scores_csv(ROWS, "model"))
    exports = ("--export", "report.html", "--bootstrap", "20")
    record = rocviz("select", "scores.csv", "--prior", "0.3", "--json", *exports)
    assert json.loads(record)["rows_used"] == ROWS
    assert "<html" in (folder / "report.html").read_text(encoding="utf-8")
    (folder / "record.json").write_text(record, encoding="utf-8")
    rows = csv.DictReader(rocviz("apply", "record.json", "scores.csv").splitlines())
    assert {row["flagged"] for row in rows} == {"0", "1"}
    assert json.loads(rocviz("check", "record.json", "scores.csv", "--json"))["passed"]

    assert "heart-disease" in rocviz("data", "list")
    assert "already here" in rocviz("data", "fetch", "heart-disease")
    rocviz("study", *SMALL_RUN, "--repeats", "2")
    rocviz("sampling", *SMALL_RUN)
    assert len(list(folder.glob("home/runs/*/results.parquet"))) == 2
    assert tried == set(COMMANDS), f"Not tried: {set(COMMANDS) - tried}"


def try_pages(program, folder):
    expect.set_options(timeout=driver.PATIENCE)
    with driver.serving(program, cwd=folder) as server, driver.chromium() as browser:
        page = driver.new_page(browser)
        tour.open_every_page(page, server)
        page.goto(server)
        tour.upload_scores(page, ROWS)
        assert "Traceback" not in server.log(), server.log()


def main():
    installers = {"wheel": install_wheel, "git": install_git}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--from", dest="origin", choices=installers, default="wheel")
    parser.add_argument("--python", default=sys.executable)
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        installers[arguments.origin](arguments.python, folder)
        for variable in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):
            os.environ.pop(variable, None)
        os.environ["ROCVIZ_HOME"] = str(folder / "home")
        program = folder / "venv" / "bin" / "rocviz"
        try_commands(program, folder)
        try_pages(program, folder)
    version = run(arguments.python, "--version").strip()
    print(f"From {arguments.origin}, on {version}: every command runs and every page opens.")


if __name__ == "__main__":
    main()
