"""The image's health check: exits with 0 if the dashboard answers, under any sub-path."""

import os
import sys
from http.client import HTTPConnection
from posixpath import join

base = os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", "").strip("/")
connection = HTTPConnection("127.0.0.1", int(os.environ["STREAMLIT_SERVER_PORT"]), timeout=8)
try:
    connection.request("GET", join("/", base, "_stcore/health"))
    answer = connection.getresponse()
except OSError as error:
    sys.exit(f"rocviz does not answer: {error}")
sys.exit(0 if answer.status == 200 else f"rocviz answers with status {answer.status}")
