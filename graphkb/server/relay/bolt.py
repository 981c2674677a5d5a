"""Rewriting what a client says in Bolt 5, so that it can only read. Neo4j's answers need no change."""

import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from neo4j._codec.packstream import Structure
from neo4j._codec.packstream._common import PackableBuffer, UnpackableBuffer
from neo4j._codec.packstream.v1 import Packer, Unpacker

_CHANGED = {b"\x01": "HELLO", b"\x6a": "LOGON", b"\x11": "BEGIN", b"\x10": "RUN"}
# GOODBYE, RESET, COMMIT, ROLLBACK, DISCARD, PULL, TELEMETRY, ROUTE and LOGOFF, of which none starts a transaction.
_HARMLESS = b"\x02\x0f\x12\x13\x2f\x3f\x54\x66\x6b"
_HANDSHAKE_BYTES, _CHUNK_BYTES = 20, 0xFFFF
_MESSAGE_BYTES = 16 << 20
# Neo4j lets a reader end the transactions and connections of others, such as those of a load.
_ENDS_WORK = re.compile(r"TERMINATE\W+TRANSACTION|killConnection", re.IGNORECASE)
_TEXT_OR_NAME = re.compile(r"""//[^\r\n]*|/\*.*?\*/|(`[^`]*`)|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\"""", re.DOTALL)
REFUSAL = "Refused: Neo4j Browser only reads, and cannot end the work of others"


class NotBolt(Exception):
    """A client said something that is not known to be harmless."""


@dataclass(frozen=True)
class Passwords:
    """The one that a client must give, and the one that Neo4j is given in its place."""

    relay: str
    neo4j: str


def read_only(pieces: Iterable[bytes], passwords: Passwords) -> Iterator[bytes]:
    """Yield what to send to Neo4j for all that a client sends, however that is cut into pieces."""
    source, waiting = iter(pieces), bytearray()

    def take(count: int) -> bytes:
        while len(waiting) < count:
            if (piece := next(source, None)) is None:
                raise EOFError
            waiting.extend(piece)
        taken = bytes(waiting[:count])
        del waiting[:count]
        return taken

    with suppress(EOFError):
        yield _only_bolt_5(take(_HANDSHAKE_BYTES))
        while True:
            message = bytearray()
            while size := int.from_bytes(take(2)):
                message += take(size)
                if len(message) > _MESSAGE_BYTES:
                    raise NotBolt
            if message:
                yield _chunked(_rewritten(bytes(message), passwords))


def _only_bolt_5(handshake: bytes) -> bytes:
    """Other versions lay their messages out in other ways."""
    offers = (handshake[start : start + 4] for start in range(4, _HANDSHAKE_BYTES, 4))
    return b"\x60\x60\xb0\x17" + b"".join(offer if offer[3] == 5 else bytes(4) for offer in offers)


def _rewritten(message: bytes, passwords: Passwords) -> bytes:
    tag = message[1:2]
    if tag and tag in _HARMLESS:
        return message
    fields: list[Any]
    match _CHANGED.get(tag), _fields(message):
        case (("HELLO" | "LOGON"), [dict(extra)]):
            fields = [_login(extra, passwords)]
        case "BEGIN", [dict(extra)]:
            fields = [extra | {"mode": "r"}]
        case "RUN", [str(query), dict(parameters), dict(extra)]:
            # The refusal is no Cypher, so Neo4j quotes it in an error, in its turn among the answers.
            fields = [REFUSAL if _ends_work(query) else query, parameters, extra | {"mode": "r"}]
        case _:
            raise NotBolt
    packed = PackableBuffer()
    Packer(packed).pack(Structure(tag, *fields))
    return bytes(packed.data)


def _fields(message: bytes) -> list[Any]:
    try:
        return list(Unpacker(UnpackableBuffer(message)).unpack().fields)
    except Exception as error:
        raise NotBolt from error


def _login(extra: dict[str, Any], passwords: Passwords) -> dict[str, Any]:
    """Neo4j refuses a wrong password itself. That is under another name, since it locks a name after three tries."""
    if "scheme" not in extra:
        return extra
    known = secrets.compare_digest(str(extra.get("credentials")).encode(), passwords.relay.encode())
    principal, credentials = ("neo4j", passwords.neo4j) if known else ("nobody", "wrong")
    return extra | {"scheme": "basic", "principal": principal, "credentials": credentials}


def _ends_work(query: str) -> bool:
    """Cypher reads escapes such as \\u0041 anywhere. Texts and comments may hold any words."""
    plain = re.sub(r"\\(?:\\|u([0-9a-fA-F]{4}))", lambda found: chr(int(found[1], 16)) if found[1] else found[0], query)
    return bool(_ENDS_WORK.search(_TEXT_OR_NAME.sub(lambda found: found[1] or " ", plain)))


def _chunked(message: bytes) -> bytes:
    chunks = (message[start : start + _CHUNK_BYTES] for start in range(0, len(message), _CHUNK_BYTES))
    return b"".join(len(chunk).to_bytes(2) + chunk for chunk in chunks) + bytes(2)
