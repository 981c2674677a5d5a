"""Serving the explorer on the loopback address."""

import logging
import socket
import threading
from collections.abc import Callable, Iterable
from typing import Any, Self
from wsgiref.types import StartResponse, WSGIEnvironment

from waitress.server import create_server
from waitress.wasyncore import close_all

from graphkb.api.knowledge_base import KnowledgeBase
from graphkb.core.errors import GraphkbError
from graphkb.web import json_api
from graphkb.web.guard import Guard
from graphkb.web.routes import MOST_BYTES, application

_LOOPBACK = "127.0.0.1"


class Explorer:
    """The explorer of a knowledge base. It serves, on this machine only, for as long as a `with` statement lasts.

    Args:
        kb: The knowledge base.
        port: The default is any that is free.
        unknown_audience: Also show the text of posts whose export does not say who could see them.
        on_login: Is given the next address, each time that a browser has used one up.
        activity: Also show what people watched, listened to and searched for, with its topics.
        api: Also serve the JSON API and the linked data, to programs that have a token.
    """

    def __init__(
        self,
        kb: KnowledgeBase,
        port: int = 0,
        unknown_audience: bool = False,
        on_login: Callable[[str], None] = lambda address: None,
        activity: bool = False,
        api: bool = False,
    ) -> None:
        pages = kb.pages(unknown_audience, activity)
        # The first page is the slowest on a server that has just started, so the address waits for it.
        pages.get("", {})
        try:
            listener = socket.create_server((_LOOPBACK, port))
        except (OSError, OverflowError) as error:
            raise GraphkbError(f"cannot listen on port {port} ({error}); give another, or none") from error
        self._guard: Guard = Guard(f"{_LOOPBACK}:{listener.getsockname()[1]}", lambda: on_login(self.address))
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._sockets: dict[int, Any] = {}
        self.origin = f"http://{_LOOPBACK}:{listener.getsockname()[1]}"
        of_pages = application(kb, pages, self._guard)
        of_api = json_api.application(kb.programs(), listener.getsockname()[1]) if api else of_pages

        def app(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            chosen = of_api if environ["PATH_INFO"].startswith(json_api.PREFIXES) else of_pages
            return chosen(environ, start_response)

        self._server: Any = create_server(
            app, self._sockets, sockets=[listener], max_request_body_size=MOST_BYTES, ident="graphkb"
        )
        self._threads = [threading.Thread(target=each, daemon=True) for each in (self._server.run, pages.warm_up)]

    @property
    def address(self) -> str:
        """The address that lets one browser in. After that, it is another."""
        return self._guard.address

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self._server.task_dispatcher.shutdown()
        self._server.trigger.pull_trigger(lambda: close_all(self._sockets))
        for thread in self._threads:
            thread.join()
