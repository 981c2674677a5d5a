"""The tree of commands. Each takes its help from the docstring of the method that it calls."""

from collections.abc import Callable
from typing import TypeVar

from cyclopts import App, Parameter

T = TypeVar("T", bound=Callable[..., object])


def _version() -> str:
    from importlib.metadata import version

    return f"graphkb {version('graphkb')}"


app = App(
    name="graphkb",
    help="Interests and places from posts and location history, in Neo4j. Start with `graphkb demo`.",
    version=_version,
    help_format="plaintext",
    result_action="return_value",
    default_parameter=Parameter(negative=(), json_list=False, json_dict=False),
)


def helped_by(method: object) -> Callable[[T], T]:
    """Give a command, or a group of options, the docstring of a method."""

    def decorate(target: T) -> T:
        target.__doc__ = method.__doc__
        METHODS[target] = method
        return target

    return decorate


METHODS: dict[object, object] = {}
"""The method behind each command."""
