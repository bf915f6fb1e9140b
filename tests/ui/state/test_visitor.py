import pytest

from rocviz.ui.state.visitor import is_own_machine

OPTIONS = {
    "server.address": "127.0.0.1",
    "browser.serverAddress": "localhost",
    "server.baseUrlPath": "",
    "server.corsAllowedOrigins": [],
    "server.enableCORS": True,
}
HEADERS = {"Host": "127.0.0.1:8501", "Origin": "http://127.0.0.1:8501"}


@pytest.mark.parametrize(
    ("options", "headers", "environment", "own"),
    [
        ({}, {}, {}, True),
        ({"server.address": "::1"}, {"Host": "[::1]:8501", "Origin": "http://localhost"}, {}, True),
        ({"server.address": "0.0.0.0"}, {}, {}, False),
        ({"server.address": None}, {}, {}, False),
        ({"server.baseUrlPath": "/roc"}, {}, {}, False),
        ({"browser.serverAddress": "roc.example"}, {}, {}, False),
        ({"server.enableCORS": False}, {}, {}, False),
        ({}, {"X-Forwarded-For": "127.0.0.1"}, {}, False),
        ({}, {"Host": "roc.example"}, {}, False),
        ({}, {"Origin": "https://roc.example"}, {}, False),
        ({}, {"Host": "[broken"}, {}, False),
        ({}, {}, {"ROCVIZ_SHARED": "1"}, False),
        ({"server.address": "0.0.0.0"}, {}, {"ROCVIZ_SHARED": "0"}, True),
    ],
)
def test_own_machine(options, headers, environment, own):
    assert is_own_machine((OPTIONS | options).get, HEADERS | headers, environment) is own
