"""How the parameters of methods are typed on a command line."""

import re
import sys
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from cyclopts import Parameter, validators

from graphkb import KnowledgeBase
from graphkb.api.operations import Option

FLAGS = {
    **{"half_life_days": "--half-life", "place_size_m": "--place-size", "source": "--from", "purpose": "--for"},
    **{"columns": "--column", "attributes": "--attribute", "coders": "--coder", "experiments": "--experiment"},
    "parameters": "--param",
}
"""The options whose names are not those of their parameters. The manual lists both."""
_VALUES = {
    **{"DATE": "since until", "TIME": "start end", "KEYFILE": "pseudonymise", "FILE": "file out save plot cert key"},
    **{"URL": "url query_url base teacher enrich_from scheduler", "NAME=VALUE": "columns parameters"},
    "HOURS": "hours",
}
_METAVARS = {name: metavar for metavar, names in _VALUES.items() for name in names.split()}
_COUNTS = ("top", "size", "sample", "limit", "depth")
_NEEDED = ("paths", "users")
TABLE_FORMATS = ("table", "csv", "json", "parquet")
Kb = Annotated[KnowledgeBase, Parameter(parse=False)]


def pairs(given: Sequence[str] | None) -> dict[str, str]:
    """Return repeated NAME=VALUE options as a dictionary."""
    parts = [each.partition("=") for each in given or ()]
    if bare := [name for name, equals, _ in parts if not equals]:
        raise ValueError(f"it takes NAME=VALUE, not {bare[0]!r}")
    return {name.strip(): value for name, _, value in parts}


def _no_option(_: object, text: str) -> None:
    """A text may start with a dash, but a mistyped option is no text."""
    if re.fullmatch(r"--[\w-]+(=.*)?", text):
        raise ValueError("there is no such option")


def _to_a_file(_: object, format: str) -> None:
    if format == "parquet" and sys.stdout.isatty():
        raise ValueError("Parquet is not text; send it to a file, as in --format parquet > rows.parquet")


def annotation_of(option: Option) -> Any:
    """Return an option's type for Cyclopts. Paths, times and choices arrive as text, which the method checks."""
    name, said = option.name, dict[str, Any]()
    kind: Any = list[str] if option.typed in (list, dict) else option.typed
    if option.positional:
        said |= {"allow_leading_hyphen": True, "validator": _no_option} if name in ("text", "texts") else {}
        said |= {"required": True} if option.many and name in _NEEDED else {}
    else:
        said |= {"name": FLAGS[name]} if name in FLAGS else {}
        said |= (
            {"metavar": _METAVARS.get(name, "NAME" if kind in (str, list[str]) else "N")} if kind is not bool else {}
        )
        said |= {"group": f"As for {option.like}"} if option.like else {}
    if option.typed is dict:
        said["validator"] = lambda _, given: pairs(given)
    if name in _COUNTS and kind is int:
        said["validator"] = validators.Number(gte=1, lt=10**9)
    if kind is bool and option.default is None:
        said["negative"] = f"--no-{name}"
    said |= {"show_default": False} if option.default == () else {}
    return Annotated[kind | None if option.default is None else kind, Parameter(help=option.help, **said)]


def format_of(choices: Sequence[str], help: str) -> Any:
    """Return the type of `--format`."""
    return Annotated[Literal[tuple(choices)], Parameter(help=help, validator=_to_a_file)]
