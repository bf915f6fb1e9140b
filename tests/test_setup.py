"""Setting up on machines other than the one that runs the tests."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

ROOT = Path(__file__).resolve().parents[1]


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def python_of(version, path):
    """Runs `-c` as that version would. For `-m venv`, it notes its arguments and stops make."""
    code = f"import sys; sys.version_info = {version}; exec(sys.argv[1])"
    return script(
        path,
        f'[ "$1" = -c ] && exec {sys.executable} -c "{code}" "$2"\necho "$@" > asked; exit 1',
    )


def make_setup(folder, python):
    for name in ("pyproject.toml", "requirements/dev.txt"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    command = ["make", "-f", ROOT / "Makefile", "setup", f"PYTHON={python}"]
    env = {"PATH": os.environ["PATH"]}
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


@pytest.mark.skipif(not shutil.which("make"), reason="no make")
def test_an_old_python_is_refused_and_what_it_made_is_replaced(tmp_path):
    refused = make_setup(tmp_path, python_of((3, 9, 6), tmp_path / "old"))
    assert refused.returncode and "needs Python 3.11 or later, not 3.9" in refused.stderr
    assert not (tmp_path / "asked").exists()

    python_of((3, 9, 6), tmp_path / ".venv/bin/python")
    make_setup(tmp_path, python_of((3, 12, 0), tmp_path / "new"))
    assert (tmp_path / "asked").read_text() == "-m venv --clear .venv\n"


def test_intel_macs_get_the_last_llvmlite_with_a_wheel_for_them():
    intel_mac = {"sys_platform": "darwin", "platform_machine": "x86_64"}
    lines = (ROOT / "requirements/dev.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if line.startswith("llvmlite")]
    (pin,) = (pin for pin in pins if not pin.marker or pin.marker.evaluate(intel_mac))
    assert Version(next(iter(pin.specifier)).version) < Version("0.46")
