"""Downloads that resume."""

import re
from pathlib import Path

import requests

from graphkb.core.downloads import patient_session
from graphkb.core.errors import GraphkbError
from graphkb.core.progress import Reporter

_ATTEMPTS = 4
_TIMEOUT_S = 60
_CHUNK_BYTES = 1 << 16


class NotFound(GraphkbError):
    """The server has no such file."""


class Refused(GraphkbError):
    """The server will not give the file, so asking again is of no use."""

    def __init__(self, reply: requests.Response) -> None:
        said = next(reply.iter_content(2000), b"").decode(errors="replace")
        words = " ".join("".join(filter(str.isprintable, re.sub(r"<[^>]*>?|\s", " ", said))).split())[:200]
        super().__init__(f"{reply.url} was refused (HTTP {reply.status_code}{f': {words}' if words else ''})")


def download(
    url: str, target: Path, reporter: Reporter, most_bytes: int | None = None, contact: str | None = None
) -> Path:
    """Fetch `url` unless `target` is its current version, going on from where an earlier attempt ended."""
    for attempts_left in reversed(range(_ATTEMPTS)):
        try:
            with patient_session(reporter, contact) as session:
                _attempt(session, url, target, reporter, most_bytes)
            break
        except requests.RequestException as error:
            if not attempts_left or isinstance(error, requests.HTTPError):
                raise GraphkbError(f"could not download {url} ({str(error)[:200]}); run it again to resume") from error
    return target


def _attempt(session: requests.Session, url: str, target: Path, reporter: Reporter, most_bytes: int | None) -> None:
    partial, tag_file = (target.with_name(f".{target.name}.{ending}") for ending in ("part", "version"))
    tag = tag_file.read_text(encoding="utf-8") if tag_file.exists() else None
    have = partial.stat().st_size if partial.exists() and tag else 0
    headers = {"Accept-Encoding": "identity"}
    if tag and have:
        # If the file has changed since, the server sends all of it, so that two versions are never joined.
        headers |= {"Range": f"bytes={have}-", "If-Range": tag}
    with session.get(url, headers=headers, stream=True, timeout=_TIMEOUT_S) as reply:
        if reply.status_code == requests.codes.not_found:
            raise NotFound(f"there is nothing at {url}")
        if reply.status_code == requests.codes.forbidden:
            raise Refused(reply)
        if reply.status_code == requests.codes.range_not_satisfiable:
            partial.unlink()
            raise requests.ConnectionError("the server has less than was already fetched")
        reply.raise_for_status()
        current = reply.headers.get("ETag") or reply.headers.get("Last-Modified") or ""
        if target.exists() and current and current == tag:
            return
        done = have if reply.status_code == requests.codes.partial_content else 0
        target.unlink(missing_ok=True)
        with partial.open("ab" if done else "wb") as file:
            tag_file.write_text(current, encoding="utf-8")
            total = done + int(reply.headers.get("Content-Length", 0))
            with reporter.task(f"Downloading {target.name[-40:]}", total) as advance:
                advance(done)
                for chunk in reply.iter_content(_CHUNK_BYTES):
                    advance(file.write(chunk))
                    if most_bytes and file.tell() > most_bytes:
                        raise GraphkbError(f"{url} is over the limit of {most_bytes:,} bytes")
    partial.replace(target)
