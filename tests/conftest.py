import os
import runpy
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=150, deadline=None, derandomize=True)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"
OFFLINE = Path(__file__).resolve().parent / "offline"


def pytest_configure():
    """No test reaches a public address: not directly, from a child process or through a proxy."""
    runpy.run_path(str(OFFLINE / "sitecustomize.py"))
    folders = [str(OFFLINE), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    os.environ["no_proxy"] = os.environ["NO_PROXY"] = "*"


def pytest_itemcollected(item):
    if "shared" in getattr(item, "fixturenames", ()):
        item.add_marker("shared")


@pytest.fixture(scope="session")
def shared():
    """The folder of reference material beside the checkout."""
    if not (SHARED / "reference").is_dir():
        pytest.skip("the reference folder ../shared is not beside the checkout")
    return SHARED


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test touches the user's downloads and runs."""
    os.environ["ROCVIZ_HOME"] = str(tmp_path_factory.mktemp("home"))
    mirror = SHARED / "datasets" / "original"
    os.environ["ROCVIZ_DATA_MIRROR"] = str(
        mirror if mirror.is_dir() else tmp_path_factory.mktemp("empty-mirror")
    )


@pytest.fixture(autouse=True)
def own_main_module():
    """Streamlit's AppTest leaves its script as `__main__`, which later workers would run."""
    main = sys.modules["__main__"]
    yield
    sys.modules["__main__"] = main
