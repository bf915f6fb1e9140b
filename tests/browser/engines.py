"""Firefox and WebKit as Debian ships them, which Playwright cannot drive.

Each offers `open(url)`, `evaluate(expression)` and `perform(pointer_actions)`, by the W3C's
protocols: WebDriver BiDi is built into Firefox, and WebKit has a driver for classic WebDriver.
"""

import json
import os
import subprocess
import time
from contextlib import contextmanager
from itertools import count

import requests
from websockets.sync.client import connect

from tests.browser.driver import LAPTOP, PATIENCE, free_port

PROGRAMS = {"firefox": ["firefox-esr"], "webkit": ["WebKitWebDriver", "Xvfb"]}
_SECONDS = PATIENCE / 1000


def until(attempt, what):
    """The first true result of `attempt`, which may meet a port that is not open yet."""
    deadline = time.monotonic() + _SECONDS
    while time.monotonic() < deadline:
        try:
            if result := attempt():
                return result
        except OSError:
            pass
        time.sleep(0.05)
    raise TimeoutError(what)


@contextmanager
def _running(*command, stdout=subprocess.DEVNULL, **variables):
    environment = os.environ | variables
    with subprocess.Popen(
        command, env=environment, stdout=stdout, stderr=subprocess.DEVNULL
    ) as run:
        try:
            yield run
        finally:
            run.terminate()


def _mouse(actions):
    return [{"type": "pointer", "id": "mouse", "actions": actions}]


class Firefox:
    def __init__(self, socket):
        self._socket, self._numbers = socket, count()
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.create", type="tab")["context"]
        self._send("browsingContext.setViewport", context=self._tab, viewport=LAPTOP)

    def _send(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(_SECONDS))).get("id") != number:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, expression):
        script = {"expression": f"JSON.stringify([{expression}])", "awaitPromise": False}
        outcome = self._send("script.evaluate", target={"context": self._tab}, **script)
        assert outcome["type"] == "success", outcome
        return json.loads(outcome["result"]["value"])[0]

    def perform(self, actions):
        self._send("input.performActions", context=self._tab, actions=_mouse(actions))


class WebKit:
    def __init__(self, address):
        self._address = address
        self._address += "/session/" + self._send("/session", capabilities={})["sessionId"]
        self._send("/window/rect", width=LAPTOP["width"], height=LAPTOP["height"] + 100)

    def _send(self, path, **body):
        reply = requests.post(self._address + path, json=body, timeout=_SECONDS)
        assert reply.ok, reply.text
        return reply.json()["value"]

    def open(self, url):
        self._send("/url", url=url)

    def evaluate(self, expression):
        return self._send("/execute/sync", script=f"return {expression}", args=[])

    def perform(self, actions):
        self._send("/actions", actions=_mouse(actions))

    def close(self):
        requests.delete(self._address, timeout=_SECONDS)


@contextmanager
def firefox(folder):
    # With no names to look up, it cannot call home.
    (folder / "user.js").write_text('user_pref("network.dns.disabled", true);\n')
    port = free_port()
    flags = "--headless", "--no-remote", "--profile", folder, f"--remote-debugging-port={port}"
    address = f"ws://127.0.0.1:{port}/session"
    with (
        _running("firefox-esr", *flags, HOME=str(folder)),
        until(lambda: connect(address, proxy=None), "Firefox did not start") as socket,
    ):
        yield Firefox(socket)


@contextmanager
def webkit(folder):
    screen = "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1000x24"
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    with _running(*screen, stdout=subprocess.PIPE) as display:
        variables = {
            "DISPLAY": f":{int(display.stdout.readline())}",
            "HOME": str(folder),
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # there is no graphics card
        }
        with _running("WebKitWebDriver", f"--port={port}", **variables):
            until(lambda: requests.get(f"{address}/status", timeout=5).ok, "WebKit did not start")
            browser = WebKit(address)
            try:
                yield browser
            finally:
                browser.close()
