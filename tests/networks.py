"""Stand-ins for Mastodon, Bluesky and a news site, which page, limit, edit and delete as their documents say."""

import hashlib
import json
import time
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

import cbor2
from helpers import HOUR, MONDAY, serving

from graphkb.demo.cohort import iso


class StandIn:
    """`limit` is so many requests in so many seconds. A `fault` answers in the place of the server."""

    def __init__(self, limit=None):
        self.asked, self.limit, self.fault, self.over = [], limit, None, 0
        self._reset, self._left = 0, 0

    def reply(self, path, query, headers):
        self.asked.append((path, query))
        if self.fault and (answer := self.fault(path, query)):
            return answer
        if not self.limit:
            return self.answer(path, query, headers)
        if time.time() >= self._reset:
            self._left, self._reset = self.limit[0], time.time() + self.limit[1]
        self._left -= 1
        self.over += self._left < 0
        status, body, more = (429, {}, {}) if self._left < 0 else self.answer(path, query, headers)
        return status, body, more | self.limit_headers(max(0, self._left), self._reset)

    @contextmanager
    def running(self):
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                parts = urlsplit(self.path)
                status, body, headers = stand_in.reply(parts.path, dict(parse_qsl(parts.query)), self.headers)
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for name, value in (headers | {"Content-Length": len(body)}).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

        with serving(Handler) as self.url:
            yield self


class Mastodon(StandIn):
    """One account. Its ids get longer, so that they do not sort as texts."""

    def __init__(self, name="ada", actor="https://m.example/users/ada", limit=None):
        super().__init__(limit)
        self.name, self.actor, self.statuses, self._last = name, actor, {}, 950

    @property
    def address(self):
        return f"{self.url}/@{self.name}"

    def post(self, text, **more):
        self._last += 1
        account = {"id": "7", "username": self.name, "acct": self.name, "url": f"https://m.example/@{self.name}"}
        self.statuses[self._last] = {
            **{"id": str(self._last), "uri": f"{self.actor}/statuses/{self._last}", "account": account},
            **{
                "created_at": iso(MONDAY + (self._last - 950) * HOUR),
                "visibility": "public",
                "content": f"<p>{text}</p>",
            },
        } | more
        return self._last

    def edit(self, id, text):
        self.statuses[id] |= {"content": f"<p>{text}</p>", "edited_at": iso(time.time())}

    def answer(self, path, query, headers):
        if path == "/api/v1/accounts/lookup" and query["acct"] == self.name:
            return 200, {"id": "7", "username": self.name, "url": self.address, "uri": self.actor}, {}
        if path == "/api/v1/accounts/7/statuses":
            size = min(40, int(query.get("limit", 20)))
            ids = [
                id for id in sorted(self.statuses) if int(query.get("min_id", 0)) < id < int(query.get("max_id", 10**9))
            ]
            return 200, [self.statuses[id] for id in reversed(ids[:size] if "min_id" in query else ids[-size:])], {}
        if path.startswith("/api/v1/statuses/") and (id := int(path.rpartition("/")[2])) in self.statuses:
            return 200, self.statuses[id], {}
        return 404, {"error": "Record not found"}, {}

    def limit_headers(self, left, reset):
        return {"X-RateLimit-Remaining": left, "X-RateLimit-Reset": datetime.fromtimestamp(reset, UTC).isoformat()}


class Bluesky(StandIn):
    """One account's server, which is also the directory of handles and of DIDs."""

    did, handle = "did:plc:ada234", "ada.bsky.example"

    def __init__(self, limit=None):
        super().__init__(limit)
        self.records, self.server, self._last = {}, None, 0

    def post(self, text):
        self._last += 1
        self.records[key := f"app.bsky.feed.post/3k{self._last:05}"] = {
            "text": text,
            "createdAt": iso(MONDAY + self._last * HOUR),
        }
        return key

    def repository(self):
        blocks = []

        def block(value):
            data = cbor2.dumps(value)
            blocks.append((cid := b"\x01\x71\x12\x20" + hashlib.sha256(data).digest()) + data)
            return cbor2.CBORTag(42, b"\0" + cid)

        def length(size):
            return bytes([size]) if size < 128 else bytes([size % 128 + 128]) + length(size // 128)

        entries = [
            {"p": 0, "k": key.encode(), "v": block(record), "t": None} for key, record in sorted(self.records.items())
        ]
        root = block({"did": self.did, "data": block({"l": None, "e": entries})})
        return b"".join(
            length(len(part)) + part for part in [cbor2.dumps({"roots": [root], "version": 1}), *blocks[::-1]]
        )

    def answer(self, path, query, headers):
        pds = {"id": "#atproto_pds", "serviceEndpoint": self.server or self.url}
        match path.removeprefix("/xrpc/com.atproto."):
            case "identity.resolveHandle" if query["handle"] == self.handle:
                return 200, {"did": self.did}, {}
            case "sync.getLatestCommit":
                return 200, {"rev": hashlib.sha256(repr(self.records).encode()).hexdigest()}, {}
            case "sync.getRepo":
                return 200, self.repository(), {}
        return (200, {"service": [pds]}, {}) if path == f"/{self.did}" else (400, {"error": "InvalidRequest"}, {})

    def limit_headers(self, left, reset):
        return {"RateLimit-Remaining": left, "RateLimit-Reset": int(reset) + 1}


class Feed(StandIn):
    def __init__(self, *titles):
        super().__init__()
        self.titles = list(titles)

    def answer(self, path, query, headers):
        if headers.get("If-None-Match") == (tag := f'"{hash(tuple(self.titles))}"'):
            return 304, b"", {}
        date = "<pubDate>Mon, 03 Mar 2025 08:00:00 GMT</pubDate>"
        items = "".join(f"<item><title>{title}</title>{date}</item>" for title in self.titles)
        return 200, f"<rss><channel><title>Daily</title>{items}</channel></rss>".encode(), {"ETag": tag}
