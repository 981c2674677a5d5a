"""The Neo4j server that belongs to one home."""

import re
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from pathlib import Path

import psutil

from graphkb.core.errors import GraphkbError
from graphkb.core.paths import write_text
from graphkb.core.progress import Reporter
from graphkb.core.settings import ServerSettings
from graphkb.server import config, java, runtime
from graphkb.server.config import LOOPBACK, Ports
from graphkb.server.relay.access import Access

START_TIMEOUT_S = 600
STOP_TIMEOUT_S = 120
CUT_LOG = (
    "Neo4j's log had an unreadable end, which was cut off. After a full disk or a crash, that is a write which never "
    "finished; otherwise check the disk, and load your latest files again."
)


class LocalServer:
    """A server in a folder. `lock` gives what one command at a time holds to start or stop it."""

    def __init__(
        self,
        folder: Path,
        lock: Callable[[], AbstractContextManager[object]],
        settings: Callable[[], ServerSettings],
        reporter: Reporter,
    ) -> None:
        self.folder = folder
        self._lock, self._settings, self._reporter = lock, settings, reporter

    @property
    def password(self) -> str:
        """The password that was generated for this server."""
        return (self.folder / "password").read_text(encoding="utf-8")

    @property
    def ports(self) -> Ports | None:
        """The ports of the last start."""
        file = self.folder / "conf" / "neo4j.conf"
        text = file.read_text(encoding="utf-8") if file.exists() else ""
        found = dict(re.findall(r"server\.(bolt|http)\.listen_address=.*:(\d+)", text))
        return Ports(int(found["bolt"]), int(found["http"])) if len(found) == 2 else None

    def process(self) -> psutil.Process | None:
        """Return the server that runs in this folder."""
        return next(iter(java.programs(self.folder, java.SERVER_CLASS)), None)

    def has_relay(self) -> bool:
        """Say whether the relay serves Neo4j Browser. One that is just starting is waited for."""
        ports = self.ports
        return (
            any(self._wait(each, ports.http) for each in java.programs(self.folder, java.RELAY_MODULE))
            if ports
            else False
        )

    def start(self) -> Ports:
        """Start the server and its relay unless it runs, and return its ports once it answers."""
        process, ports = self.process(), self.ports
        if process and ports and java.listens(process, ports.bolt):
            return ports
        with self._lock():
            process, ports = self.process(), self.ports
            if process and ports and self._wait(process, ports.bolt):
                return ports
            jars = runtime.install(self._reporter)
            with self._reporter.task("Starting Neo4j"):
                self._finish_switch()
                self.prepare(jars)
                set_aside = self._damaged_logs()
                for _ in range(3):
                    java.end_programs(self.folder, java.RELAY_MODULE)
                    ports = _free_ports(ports)
                    child = self._launch(jars, ports)
                    if self._wait(psutil.Process(child.pid), ports.bolt):
                        # Nobody will wait for it, and Python would warn of that.
                        child.returncode = 0
                        for file in self._damaged_logs() - set_aside:
                            self._reporter.note(f"{CUT_LOG} The bytes are kept in {file}.")
                        return ports
                    child.wait()
                    if "already in use" not in self._failure():
                        break
            raise GraphkbError(f"Neo4j did not start: {self._failure()} (see {self.folder / 'logs'})")

    def stop(self, at_once: bool = False) -> bool:
        """Stop the server, and say whether it ran. After a stop `at_once`, the next start recovers from the log."""
        if not self.folder.exists():
            return False
        with self._lock():
            java.end_programs(self.folder, java.RELAY_MODULE)
            process = self.process()
            if process is None:
                return False
            with suppress(psutil.NoSuchProcess):
                (process.kill if at_once else process.terminate)()
                deadline = time.monotonic() + STOP_TIMEOUT_S
                while java.is_alive(process):
                    if time.monotonic() > deadline:
                        process.kill()
                    time.sleep(0.05)
                # Reaps it if it is our child.
                with suppress(psutil.TimeoutExpired):
                    process.wait(0)
            return True

    def prepare(self, jars: Path) -> None:
        """Make the server's folders, and a password that its database will have once it is created."""
        folder = self.folder
        for path in (folder, folder / "conf", folder / "logs"):
            path.mkdir(mode=0o700, exist_ok=True)
        password_file = folder / "password"
        if not password_file.exists():
            write_text(password_file, secrets.token_hex(16))
            # The users of the old password are in the system database, which holds nothing else of ours.
            for part in ("dbms", "databases/system", "transactions/system"):
                shutil.rmtree(folder / "data" / part, ignore_errors=True)
        if not (folder / "data" / "dbms" / "auth.ini").exists():
            # As @file, it stays out of the process list.
            java.run_admin(folder, jars, ["dbms", "set-initial-password", "@password"])

    def switch_to(self, other: "LocalServer") -> None:
        """Take the data of a stopped server that has the same password. A crash leaves the old data or the new."""
        with self._lock():
            self.stop()
            (other.folder / "data").rename(self.folder / "data.new")
            self._finish_switch()

    def _finish_switch(self) -> None:
        new = self.folder / "data.new"
        if new.exists():
            if (self.folder / "data").exists():
                shutil.rmtree(self.folder / "data")
            shutil.rmtree(self.folder / "logs", ignore_errors=True)
            new.rename(self.folder / "data")

    def _launch(self, jars: Path, ports: Ports) -> subprocess.Popen[bytes]:
        wanted = self._settings()
        lines = [f"{name}={value}\n" for name, value in config.server_settings(ports, wanted).items()]
        write_text(self.folder / "conf" / "neo4j.conf", "# Written by graphkb at every start.\n" + "".join(lines))
        self._link_plugins(jars / "plugins")
        (self.folder / "run" / "neo4j.pid").unlink(missing_ok=True)
        for name in ("neo4j.log", "console.log", "relay.log"):
            write_text(self.folder / "logs" / name, "")
        with (self.folder / "logs" / "console.log").open("ab") as log:
            child = java.launch_server(self.folder, jars, config.heap_mb(wanted), log)
        Access(self.folder).prepare()
        with (self.folder / "logs" / "relay.log").open("ab") as log:
            java.launch_relay(self.folder, child.pid, ports, runtime.browser_jar(), log)
        return child

    def _link_plugins(self, cached: Path) -> None:
        shutil.rmtree(self.folder / "plugins", ignore_errors=True)
        plugins = self.folder / "plugins"
        plugins.mkdir(mode=0o700)
        for jar in cached.iterdir():
            try:
                (plugins / jar.name).hardlink_to(jar)
            except OSError:
                shutil.copy(jar, plugins)

    def _wait(self, process: psutil.Process, port: int) -> bool:
        deadline = time.monotonic() + START_TIMEOUT_S
        while java.is_alive(process):
            if java.listens(process, port):
                return True
            if time.monotonic() > deadline:
                raise GraphkbError(f"Neo4j has not started in {START_TIMEOUT_S} s; see {self.folder / 'logs'}")
            time.sleep(0.1)
        return False

    def _damaged_logs(self) -> set[Path]:
        return set(self.folder.glob("data/**/corrupted-*/*.zip"))

    def _failure(self) -> str:
        logs = [self.folder / "logs" / name for name in ("console.log", "neo4j.log")]
        lines = [line for log in logs for line in log.read_text(encoding="utf-8", errors="replace").splitlines()]
        causes = [line for line in lines if line.startswith("Caused by") or "ERROR" in line] or lines or ["no log"]
        return causes[-1].removeprefix("Caused by: ")[:300]


def _free_ports(previous: Ports | None) -> Ports:
    """The previous ports where they are free, since notebooks and browser tabs remember them; else any."""
    chosen = []
    with ExitStack() as stack:
        for wanted in (previous.bolt, previous.http) if previous else (0, 0):
            try:
                listener = socket.create_server((LOOPBACK, wanted))
            except OSError:
                listener = socket.create_server((LOOPBACK, 0))
            chosen.append(stack.enter_context(listener).getsockname()[1])
    return Ports(*chosen)
