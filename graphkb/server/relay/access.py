"""What `browse` and the relay share, as files in the server's folder: a password, tickets, and pages of our own."""

import hashlib
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from graphkb.core.paths import write_text

TICKET_LASTS_S = 300


@dataclass(frozen=True)
class Access:
    """The files of the relay of the server in `server_folder`."""

    server_folder: Path

    @property
    def password_file(self) -> Path:
        """Browser's password. Only the relay accepts it, so whoever has it can only read."""
        return self._folder / "password"

    @property
    def pages(self) -> Path:
        """Files that are served beside Browser's own. They need no login, so they hold nothing personal."""
        return self._folder / "pages"

    @property
    def _folder(self) -> Path:
        return self.server_folder / "relay"

    @property
    def _tickets(self) -> Path:
        return self._folder / "tickets"

    def prepare(self) -> None:
        """Make the folders and the password. That stays the same, so that an open Browser can connect again."""
        for folder in (self._folder, self.pages, self._tickets):
            folder.mkdir(mode=0o700, exist_ok=True)
        if not self.password_file.exists():
            write_text(self.password_file, secrets.token_hex(16))

    def new_ticket(self) -> str:
        """Return a secret that is good for the password once. So none is on a command line or in a terminal."""
        self._drop_old_tickets()
        ticket = secrets.token_urlsafe(32)
        self._file_of(ticket).touch()
        return ticket

    def redeem(self, ticket: str) -> bool:
        """Use a ticket up, and say whether it was good."""
        self._drop_old_tickets()
        try:
            self._file_of(ticket).unlink()
        except FileNotFoundError:
            return False
        return True

    def _file_of(self, ticket: str) -> Path:
        return self._tickets / hashlib.sha256(ticket.encode(errors="replace")).hexdigest()

    def _drop_old_tickets(self) -> None:
        for file in self._tickets.iterdir():
            with suppress(FileNotFoundError):
                if time.time() - file.stat().st_mtime > TICKET_LASTS_S:
                    file.unlink()
