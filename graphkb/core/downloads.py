"""Asking servers that may be busy. When one says to wait, every thread does."""

import threading
from importlib.metadata import version
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from graphkb.core.progress import Reporter

BUSY = (429, 500, 502, 503, 504)
RETRIES, FIRST_WAIT_S, LONGEST_WAIT_S = 8, 1.0, 300
"""Unless the server names a time, each wait is twice the last, and together they take about four minutes."""


def user_agent(contact: str | None = None) -> str:
    """Return the name by which graphkb introduces itself to servers."""
    return f"graphkb/{version('graphkb')}" + (f" ({contact})" if contact else "")


def patient_session(reporter: Reporter, contact: str | None = None) -> requests.Session:
    """Return a session that waits for a busy server, for as long as that asks, and says so."""
    pause = threading.Lock()

    class Patience(Retry):
        def get_retry_after(self, response: Any) -> float | None:
            asked = super().get_retry_after(response)
            return asked and min(asked, LONGEST_WAIT_S)

        def sleep(self, response: Any = None) -> None:
            # A thread that finds another waiting waits for that one, and no longer.
            first = not pause.locked()
            with pause:
                if first and response is not None:
                    seconds = self.get_retry_after(response) or self.get_backoff_time()
                    reporter.note(f"The server is busy (HTTP {response.status}); waiting {seconds:.0f} s.")
                    super().sleep(response)

    class Pausing(HTTPAdapter):
        def add_headers(self, request: Any, **_: Any) -> None:
            with pause:
                request.headers["User-Agent"] = user_agent(contact)

    patience = Patience(
        RETRIES, connect=2, read=2, other=0, status_forcelist=BUSY, backoff_factor=FIRST_WAIT_S, raise_on_status=False
    )
    session = requests.Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, Pausing(max_retries=patience))
    return session
