"""A double click sends a form twice, and means it once."""

import math
import threading
import time
from collections.abc import Callable

_WITHIN_S = 3.0


class Once:
    """Makes changes one after the other, and passes over one that repeats the last within moments."""

    def __init__(self) -> None:
        self._lock, self._done_at = threading.Lock(), -math.inf
        self._last: object = None

    def do(self, form: object, change: Callable[[], None]) -> None:
        """Make the change that a form asks for."""
        with self._lock:
            if form != self._last or time.monotonic() - self._done_at > _WITHIN_S:
                change()
                self._last, self._done_at = form, time.monotonic()
