"""Asking servers that may be busy. When one says to wait, every thread does."""

import threading
import time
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


class _Pause:
    """The time before which no thread may ask."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._until = time.monotonic()

    def extend(self, seconds: float) -> bool:
        """Last at least this long from now, and return whether that begins a pause."""
        with self._lock:
            now = time.monotonic()
            begins = self._until <= now
            self._until = max(self._until, now + seconds)
        return begins

    def wait(self) -> None:
        while (left := self._until - time.monotonic()) > 0:
            time.sleep(left)


def patient_session(reporter: Reporter, contact: str | None = None) -> requests.Session:
    """Return a session that waits for a busy server, for as long as that asks, and says so."""
    pause = _Pause()

    class Patience(Retry):
        def get_retry_after(self, response: Any) -> float | None:
            asked = super().get_retry_after(response)
            return asked and min(asked, LONGEST_WAIT_S)

        def sleep(self, response: Any = None) -> None:
            if response is not None:
                seconds = self.get_retry_after(response) or self.get_backoff_time()
                if pause.extend(seconds):
                    reporter.note(f"The server is busy (HTTP {response.status}); waiting {seconds:.0f} s.")
            pause.wait()

    class Pausing(HTTPAdapter):
        def add_headers(self, request: Any, **_: Any) -> None:
            pause.wait()

    patience = Patience(
        RETRIES, connect=2, read=2, other=0, status_forcelist=BUSY, backoff_factor=FIRST_WAIT_S, raise_on_status=False
    )
    session = requests.Session()
    session.headers["User-Agent"] = user_agent(contact)
    for scheme in ("http://", "https://"):
        session.mount(scheme, Pausing(max_retries=patience))
    return session
