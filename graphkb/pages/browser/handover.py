"""An address that hands a secret address to one browser, once. So no password is on a command line or in a terminal.

It is served by a process of its own, since `browse` ends at once.
"""

import json
import secrets
import socket
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

LASTS_S = 300


def once(host: str, target: str) -> str:
    """Return an address at a loopback host that leads to `target` the first time that it is opened."""
    token = secrets.token_urlsafe(32)
    process = subprocess.Popen(
        [sys.executable, "-I", __file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        start_new_session=True,
    )
    assert process.stdin and process.stdout
    with process.stdin, process.stdout:
        print(json.dumps([host, token, target]), file=process.stdin, flush=True)
        return f"http://{host}:{int(process.stdout.readline())}/{token}"


def _serve(host: str, token: str, target: str) -> None:
    ends = time.monotonic() + LASTS_S

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            nonlocal ends
            if not secrets.compare_digest(self.path.encode(), f"/{token}".encode()):
                self.send_error(404)
                return
            ends = 0
            self.send_response(303)
            self.send_header("Location", target)
            self.send_header("Cache-Control", "no-store")
            self.end_headers()

    # Browsers open connections that they never use.
    socket.setdefaulttimeout(1)
    with HTTPServer((host, 0), Handler) as server:
        print(server.server_port, flush=True)
        while time.monotonic() < ends:
            server.handle_request()


if __name__ == "__main__":
    _serve(*json.loads(input()))
