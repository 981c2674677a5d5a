"""Who may use the explorer: one browser for each token, at the loopback address, from the explorer's own pages."""

import secrets
import threading
from collections.abc import Callable

from flask import Response, redirect, request
from werkzeug.wrappers import Response as AnyResponse

TILES = "https://tile.openstreetmap.org"
HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: {TILES}; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # Otherwise the browser would keep people's posts on disk, where `forget` cannot reach them.
    "Cache-Control": "no-store",
}


class Guard:
    """Trades a token for a cookie, once, and refuses every request without that cookie."""

    def __init__(self, host: str, on_use: Callable[[], None]) -> None:
        self._host, self._on_use, self._lock = host, on_use, threading.Lock()
        # A browser sends its cookies to every port of a host, so each explorer needs a name of its own.
        self._cookie = f"graphkb-{host.rpartition(':')[2]}"
        self._token, self._session = secrets.token_urlsafe(32), secrets.token_urlsafe(32)

    @property
    def address(self) -> str:
        """The address that lets the next browser in."""
        return f"http://{self._host}/?token={self._token}"

    def check(self) -> AnyResponse | None:
        """Return the answer to a request that must not reach a page."""
        origin, own = request.headers.get("Origin"), f"http://{self._host}"
        if request.headers.get("Host") != self._host:
            return _refusal(f"The explorer answers only at {own}.")
        if origin != own and (origin is not None or request.method not in ("GET", "HEAD")):
            return _refusal("The explorer takes requests only from its own pages.")
        known = _equal(request.cookies.get(self._cookie, ""), self._session)
        if "token" in request.args and (known or self._spend(request.args["token"])):
            response = redirect("/", 303)
            response.set_cookie(self._cookie, self._session, httponly=True, samesite="Strict")
            return response
        if not known:
            return _refusal("Open the last address that graphkb printed. Each address works once.")
        # Another port of this machine is the same site, so its pages would get the cookie too.
        if request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
            return _refusal("The explorer takes requests only from its own pages.")
        return None

    def _spend(self, token: str) -> bool:
        with self._lock:
            if not _equal(token, self._token):
                return False
            self._token = secrets.token_urlsafe(32)
        self._on_use()
        return True


def _equal(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _refusal(message: str) -> Response:
    return Response(message + "\n", 403, mimetype="text/plain")
