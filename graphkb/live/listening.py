"""Where the inbox may listen."""

import ipaddress
import socket
import ssl
from urllib.parse import urlsplit

from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.types import StrPath


def listen(
    inbox: str, cert: StrPath | None, key: StrPath | None, behind: str | None
) -> tuple[socket.socket, ssl.SSLContext | None]:
    """Return a socket at HOST:PORT, and how it encrypts. Off loopback, something has to."""
    if behind is not None:
        one_of("--behind", behind, ["vpn", "proxy"])
    try:
        parts = urlsplit(f"//{inbox}")
        if parts.hostname is None or parts.port is None or parts.path:
            raise ValueError("it takes HOST:PORT, such as 127.0.0.1:8470")
        family, _, _, _, address = min(socket.getaddrinfo(parts.hostname, parts.port, type=socket.SOCK_STREAM))
        if not (ipaddress.ip_address(address[0]).is_loopback or cert or behind):
            raise GraphkbError(
                f"at {inbox}, positions and secrets would cross the network unencrypted; give --cert and --key, "
                "or say what encrypts them with --behind vpn or --behind proxy"
            )
        context = _encryption(cert, key)
        return socket.create_server(address, family=family, backlog=2048), context
    except (OSError, ValueError) as error:
        raise GraphkbError(
            f"the inbox cannot listen at {inbox}: {getattr(error, 'strerror', None) or error}"
        ) from error


def _encryption(cert: StrPath | None, key: StrPath | None) -> ssl.SSLContext | None:
    if cert is None:
        if key is not None:
            raise GraphkbError("--key goes with --cert")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(cert, key, password="")
    except OSError as error:
        raise GraphkbError(f"cannot use {cert} and its key, which must be PEM files: {error.strerror}") from error
    return context
