"""The relay's program. It runs in the server's folder, and passes Bolt between Browser's WebSockets and Neo4j."""

import logging
import os
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response
from websockets.sync.server import ServerConnection, serve
from websockets.typing import Origin

from graphkb.server import java
from graphkb.server.config import LOOPBACK, Ports
from graphkb.server.relay.access import Access
from graphkb.server.relay.site import Site


def _serve(neo4j: psutil.Process, ports: Ports, browser_jar: Path) -> None:
    folder = Path.cwd()
    site = Site(ports.http, Access(folder), browser_jar)

    def answer(_: ServerConnection, request: Request) -> Response | None:
        return None if "Upgrade" in request.headers else site.answer(request.path)

    def relay(client: ServerConnection) -> None:
        # The driver is large, and most relays are never used.
        from graphkb.server.relay.bolt import NotBolt, Passwords, read_only

        if not java.listens(neo4j, ports.bolt):
            return
        passwords = Passwords(*(file.read_text("utf-8") for file in (site.access.password_file, folder / "password")))
        with suppress(NotBolt, ConnectionClosed, OSError), socket.create_connection((LOOPBACK, ports.bolt)) as server:
            server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            threading.Thread(target=_pass_answers, args=(server, client), daemon=True).start()
            try:
                for message in read_only((piece for piece in client if isinstance(piece, bytes)), passwords):
                    server.sendall(message)
            finally:
                server.shutdown(socket.SHUT_RDWR)

    # Pages of other sites may not connect. A program names no origin.
    origins = [None, *(Origin(f"http://{host}:{ports.http}") for host in (LOOPBACK, "localhost"))]
    listener = serve(
        relay,
        LOOPBACK,
        ports.http,
        origins=origins,
        process_request=answer,
        compression=None,
        ping_interval=None,
        server_header=None,
    )
    threading.Thread(target=listener.serve_forever, daemon=True).start()
    while java.is_alive(neo4j):
        time.sleep(0.5)


def _pass_answers(server: socket.socket, client: ServerConnection) -> None:
    with suppress(ConnectionClosed, OSError):
        while answers := server.recv(1 << 16):
            client.send(answers)
    client.close()


if __name__ == "__main__":
    # Browsers open connections that they never use, and each would be logged as an error.
    logging.getLogger("websockets.server").addFilter(lambda record: "handshake" not in record.getMessage())
    pid, bolt, http = map(int, sys.argv[1:4])
    _serve(psutil.Process(pid), Ports(bolt, http), Path(sys.argv[4]))
    # Open connections have threads, which Python would wait for.
    os._exit(0)
