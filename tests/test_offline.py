"""The guard is shown the audit events alone, so no socket opens even if it is broken."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    "event",
    [
        ("socket.getaddrinfo", "data.invalid", 443, 0, 0, 0),
        ("socket.connect", None, ("192.0.2.1", 80)),
    ],
)
def test_other_hosts_are_refused_here_and_in_child_processes(event):
    with pytest.raises(RuntimeError, match="loopback only"):
        sys.audit(*event)
    program = f"import sys; sys.audit(*{event})"
    child = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "loopback only" in child.stderr
