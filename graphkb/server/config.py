"""The server's configuration. `docker-compose.yml` repeats the safety settings, and a test keeps the two equal."""

from dataclasses import dataclass

import psutil

from graphkb.core.settings import ServerSettings

LOOPBACK = "127.0.0.1"
PAGES_PATH, TICKET_PATH = "/browser/graphkb/", "/ticket/"
LOGIN_PATH = f"{PAGES_PATH}login.html"
# GDS can also export files and write to the graph, even from a read-only session. These only compute.
ALLOWED_PROCEDURES = [
    "gds.version",
    "gds.list",
    "gds.util.*",
    "gds.graph.project",
    "gds.graph.exists",
    "gds.graph.list",
    "gds.graph.drop",
    "gds.*.stream",
    "gds.*.stats",
]


@dataclass(frozen=True)
class Ports:
    """The loopback ports of one server: Neo4j's, and that of the relay which serves Neo4j Browser."""

    bolt: int
    http: int


def safety_settings() -> dict[str, str]:
    """Return the Neo4j settings that keep data on the machine."""
    return {
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "dbms.security.procedures.unrestricted": "gds.*",
        "dbms.security.procedures.allowlist": ",".join(ALLOWED_PROCEDURES),
        # LOAD CSV would otherwise read any file and fetch any address.
        "dbms.security.allow_csv_import_from_file_urls": "false",
        "internal.dbms.cypher_ip_blocklist": "0.0.0.0/0,::/0",
        "browser.remote_content_hostname_whitelist": LOOPBACK,
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.retention_policy": "keep_none",
    }


def browser_policy(port: int) -> str:
    """Return the content security policy with which Neo4j Browser reaches its own files and one Bolt port.

    With telemetry off, it would still call analytics and font services.
    """
    return (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
        f"object-src 'none'; frame-ancestors 'none'; connect-src 'self' ws://{LOOPBACK}:{port}"
    )


def server_settings(ports: Ports, wanted: ServerSettings) -> dict[str, str]:
    """Everything in `neo4j.conf`. It holds no path: Neo4j mangles those with accents."""
    addresses = {
        f"server.{name}.{kind}_address": f"{LOOPBACK}:{port}"
        for name, port in (("bolt", ports.bolt), ("http", ports.http))
        for kind in ("listen", "advertised")
    }
    return {
        "server.default_listen_address": LOOPBACK,
        **addresses,
        # The relay listens at the HTTP address. Neo4j's own Browser and HTTP API could write.
        "server.http.enabled": "false",
        **safety_settings(),
        "browser.post_connect_cmd": f"play http://{LOOPBACK}:{ports.http}{PAGES_PATH}guide.html",
        "server.memory.pagecache.size": f"{int(wanted.page_cache_mb) or _share_mb(8, 256, 4096)}m",
        # A write that meets a full disk can leave stray bytes at the end of the log, and Neo4j would never start again.
        "internal.dbms.tx_log.fail_on_corrupted_log_files": "false",
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    }


def heap_mb(wanted: ServerSettings) -> int:
    """Return the size of Neo4j's heap: the one that is set, or a share of the machine's memory."""
    return int(wanted.heap_mb) or _share_mb(5, 768, 1536)


def _share_mb(part: int, least: int, most: int) -> int:
    return max(least, min(most, int(psutil.virtual_memory().total) // part >> 20))
