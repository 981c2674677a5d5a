"""`serve`: the inbox, the followers, the analysis, the explorer and the API in one process."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Self

from graphkb.api.knowledge_base import KnowledgeBase
from graphkb.api.live import INBOX
from graphkb.core.types import StrPath
from graphkb.web.explorer import Explorer


class Server:
    """Keeps a knowledge base current. Its inbox is open while a `with` statement lasts, and `run` does the rest.

    Args:
        kb: The knowledge base.
        inbox: HOST:PORT, where phones send to.
        cert: The inbox's TLS certificate, with its chain.
        key: That certificate's private key.
        behind: vpn or proxy, if that encrypts in the inbox's place.
    """

    def __init__(
        self,
        kb: KnowledgeBase,
        inbox: str = INBOX,
        *,
        cert: StrPath | None = None,
        key: StrPath | None = None,
        behind: str | None = None,
    ) -> None:
        self._kb, self._stack, self._stop = kb, ExitStack(), threading.Event()
        self._collecting = kb.collecting(inbox, cert=cert, key=key, behind=behind)

    def __enter__(self) -> Self:
        self._collector = self._stack.enter_context(self._collecting)
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self._stack.close()

    @property
    def inbox(self) -> str:
        """The inbox's address."""
        return self._collector.address

    def explore(
        self,
        port: int = 0,
        unknown_audience: bool = False,
        on_login: Callable[[str], None] = lambda address: None,
        activity: bool = False,
    ) -> Explorer:
        """Also serve the explorer, with these options of `Explorer`, and the API beside it."""
        return self._stack.enter_context(Explorer(self._kb, port, unknown_audience, on_login, activity, api=True))

    def run(self) -> None:
        """Store and analyse what comes, until another thread calls `stop`."""
        self._collector.run(self._stop)

    def stop(self) -> None:
        """Have `run` return once its round is done."""
        self._stop.set()
