"""The reports and exports that graphkb has written, so that `forget` can tell them from the user's own files."""

import json
from collections.abc import Sequence
from pathlib import Path

from graphkb.core.hashing import key_of
from graphkb.core.paths import write_text
from graphkb.core.progress import some_of
from graphkb.store import files
from graphkb.store.home import Home
from graphkb.store.store import Store

FOLDER = "exports"
"""Where they go unless the user names a place."""


def write_output(home: Home, path: Path, text: str, results: str = "") -> None:
    """Write a file for the user. `results` is a fingerprint of what it shows, for `is_current`."""
    if path.resolve().parent == home.path / FOLDER:
        home.folder(FOLDER)
    # Noted first, so that a crash leaves no file that `forget` does not know.
    if home.exists and (results or path.resolve().is_relative_to(home.path)):
        note_output(home, path, key_of(results, text.encode()))
    write_text(path, text)


def note_output(home: Home, path: Path, fingerprint: str = "") -> None:
    """Record that graphkb wrote a file."""
    with home.lock("outputs"):
        write_text(home.new_file(files.OUTPUTS), json.dumps(_noted(home) | {_name(home, path): fingerprint}))


def is_current(home: Home, path: Path, results: str) -> bool:
    """Say whether a file is as it was written, from these results."""
    return path.is_file() and _noted(home).get(_name(home, path)) == key_of(results, path.read_bytes())


def remove_outputs(store: Store, users: Sequence[str]) -> None:
    """Delete those that lie in the home, whoever they show."""
    home = store.home
    paths = [home.path / name for name in _noted(home) if not Path(name).is_absolute()]
    if names := sorted(path.name for path in paths if path.exists()):
        store.reporter.note(f"Deleted {some_of(names)} from the home folder, as that may show what is removed.")
    for path in paths:
        path.unlink(missing_ok=True)
    home.remove(files.OUTPUTS)


def _noted(home: Home) -> dict[str, str]:
    file = home.file(files.OUTPUTS)
    return dict(json.loads(file.read_text(encoding="utf-8"))) if file.exists() else {}


def _name(home: Home, path: Path) -> str:
    """From the home down where it lies inside, since a home may be moved."""
    path = path.resolve()
    return (path.relative_to(home.path) if path.is_relative_to(home.path) else path).as_posix()
