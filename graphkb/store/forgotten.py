"""Who has been forgotten, as keyed hashes, so that a later load does not bring them back."""

import hmac
import json
import secrets
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path, PurePath

from graphkb.core.paths import write_text
from graphkb.store.files import FORGOTTEN
from graphkb.store.home import Home


class Forgotten:
    """A set of texts that cannot be listed. Each home has a key of its own."""

    def __init__(self, home: Home) -> None:
        self._home, file = home, home.file(FORGOTTEN)
        stored = json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
        self._key: str = stored.get("key") or secrets.token_hex(32)
        self._hashes = set(stored.get("hashes", ()))
        self._hash = cache(lambda text: hmac.digest(self._key.encode(), text.encode(errors="replace"), "sha256").hex())

    def __bool__(self) -> bool:
        return bool(self._hashes)

    def __contains__(self, text: str) -> bool:
        return self._hash(text) in self._hashes

    def change(self, added: Iterable[str] = (), removed: Iterable[str] = ()) -> None:
        """Store the set with some texts more, or fewer."""
        self._hashes = self._hashes.union(map(self._hash, added)).difference(map(self._hash, removed))
        write_text(self._home.new_file(FORGOTTEN), json.dumps({"key": self._key, "hashes": sorted(self._hashes)}))

    def veiled(self, path: str, telling: Callable[[str], bool]) -> str:
        """Return a path with a hash in the place of each part that is `telling`. Call `change` first."""
        parts = PurePath(path).parts
        return str(PurePath(*(self._veil(part) if telling(part) and not _is_veil(part) else part for part in parts)))

    def lies_in(self, path: str, folder: Path) -> bool:
        """Say whether a path, which may be veiled, is a file or lies in a folder."""
        parts, above = PurePath(path).parts, folder.resolve().parts
        fits = (part == given or part == self._veil(given) for part, given in zip(parts, above, strict=False))
        return len(above) <= len(parts) and all(fits)

    def _veil(self, part: str) -> str:
        # Letters alone, so that no veil holds a participant's number.
        return "~" + "".join(chr(ord("a") + int(digit, 16)) for digit in self._hash(f"path {part}")[:14])


def _is_veil(part: str) -> bool:
    return len(part) == 15 and part[0] == "~" and part[1:].isalpha()
