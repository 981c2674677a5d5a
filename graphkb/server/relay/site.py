"""The relay's answers over HTTP: Browser's files and ours, where to connect, and the login for a ticket."""

import json
import mimetypes
import zipfile
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path, PurePosixPath

from websockets.datastructures import Headers
from websockets.http11 import Response

from graphkb.server.config import LOGIN_PATH, LOOPBACK, PAGES_PATH, TICKET_PATH, browser_policy
from graphkb.server.relay.access import Access
from graphkb.server.runtime import NEO4J_VERSION

# Python's own table, since Windows' registry may call a script plain text.
_TYPES = mimetypes.MimeTypes()


@dataclass(frozen=True)
class Site:
    """What is served at one port. Nothing here reaches the database."""

    port: int
    access: Access
    browser_jar: Path

    def answer(self, target: str) -> Response:
        """Answer a request for an address."""
        path = target.partition("?")[0]
        if path == "/":
            bolt = f"bolt://{LOOPBACK}:{self.port}"
            about = {"bolt_direct": bolt, "neo4j_version": NEO4J_VERSION, "neo4j_edition": "community"}
            return self._response(HTTPStatus.OK, json.dumps(about).encode(), "application/json")
        if path == "/browser":
            return self._redirect("/browser/")
        if path.startswith(TICKET_PATH):
            if self.access.redeem(path.removeprefix(TICKET_PATH)):
                return self._redirect(f"{LOGIN_PATH}#password={self.access.password_file.read_text(encoding='utf-8')}")
            return self._response(HTTPStatus.NOT_FOUND, b"This address is used up. `graphkb browse` gives another.")
        path = "/browser/index.html" if path == "/browser/" else path
        if (body := self._file(path)) is None:
            return self._response(HTTPStatus.NOT_FOUND, b"Not found")
        media_type = _TYPES.types_map[True].get(PurePosixPath(path).suffix, "application/octet-stream")
        return self._response(HTTPStatus.OK, body, media_type)

    def _file(self, path: str) -> bytes | None:
        if ours := {PAGES_PATH + file.name: file for file in self.access.pages.iterdir()}.get(path):
            return ours.read_bytes()
        with zipfile.ZipFile(self.browser_jar) as jar:
            return jar.read(path[1:]) if path.startswith("/browser/") and path[1:] in jar.namelist() else None

    def _redirect(self, location: str) -> Response:
        response = self._response(HTTPStatus.SEE_OTHER, b"")
        response.headers["Location"] = location
        return response

    def _response(self, status: HTTPStatus, body: bytes, media_type: str = "text/plain") -> Response:
        headers = {
            "Content-Type": f"{media_type}; charset=utf-8" if media_type.startswith("text/") else media_type,
            "Content-Length": str(len(body)),
            "Content-Security-Policy": browser_policy(self.port),
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "no-store",
            "Connection": "close",
        }
        return Response(status.value, status.phrase, Headers(headers), body)
