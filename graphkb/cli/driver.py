"""Importing Neo4j's driver, which is most of what a quick command waits for."""

import sys
from importlib import import_module

_OPTIONAL = ("numpy", "pandas", "pyarrow")


def import_lean_driver() -> None:
    """Import it without the array libraries that it would load wherever they are installed.

    It then takes no values of theirs as parameters, so this is for the command line only.
    """
    hidden = [name for name in _OPTIONAL if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import_module("neo4j")
    finally:
        for name in hidden:
            del sys.modules[name]
