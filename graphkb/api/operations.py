"""Each operation is declared once, at its method. The command line, the JSON API and MCP follow from that."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import UnionType
from typing import Any, NamedTuple, TypeVar, Union, get_args, get_origin

T = TypeVar("T", bound=Callable[..., object])
_TYPED: dict[object, type] = {Mapping: dict, Sequence: list, bool: bool, int: int, float: float}
_GROUPS = ("db", "evaluate", "study")
_DESCRIBED = re.compile(r"^    (\w+): (.*(?:\n        .*)*)", re.M)


class Option(NamedTuple):
    """One parameter of a method."""

    name: str
    annotation: Any
    default: Any
    help: str
    positional: bool
    many: bool
    """Whether it takes any number of arguments."""
    like: str | None
    """The command whose docstring describes it, if that is another."""

    @property
    def required(self) -> bool:
        """Whether it has no default."""
        return self.default is inspect.Parameter.empty

    @property
    def typed(self) -> type:
        """What it is where all is typed as text: a flag, a number, a `list` or `dict` of texts, or a text."""
        members = get_args(self.annotation) if get_origin(self.annotation) in (Union, UnionType) else [self.annotation]
        kinds = {get_origin(each) or each for each in members} - {
            Sequence if self.many or isinstance(self.default, str) else None
        }
        return next((ours for theirs, ours in _TYPED.items() if theirs in kinds), str)


@dataclass(frozen=True)
class Operation:
    """A method of `KnowledgeBase` or of one of its groups. `operation` explains the fields."""

    method: Callable[..., Any]
    usage: str
    writes: bool
    table: str | None
    shown: tuple[str, ...]
    formats: tuple[str, ...]
    said: str | None
    needs: frozenset[str] | None

    @property
    def command(self) -> str:
        """Its words on the command line, such as `codebook add`."""
        return " ".join(filter(str.islower, self.usage.split()))

    @cached_property
    def doc(self) -> str:
        """The method's docstring."""
        return inspect.getdoc(self.method) or ""

    @property
    def summary(self) -> str:
        """The docstring without its sections."""
        return re.split(r"\n\n(?:Args|Returns):", self.doc)[0]

    @cached_property
    def _helps(self) -> dict[str, tuple[str, str | None]]:
        """A docstring may say that "It takes the options of" other commands, and need not describe those again."""
        sentence = re.search(r"It takes the\s+options of ([^.]*)", self.doc)
        helps: dict[str, tuple[str, str | None]] = {}
        for other in re.findall(r"`([\w ]+)`", sentence[1]) if sentence else ():
            helps = {name: (text, other) for name, (text, _) in OPERATIONS[other]._helps.items()} | helps
        own = _DESCRIBED.findall(self.doc.partition("\nReturns:")[0])
        return helps | {name: (" ".join(text.split()), None) for name, text in own}

    @cached_property
    def options(self) -> dict[str, Option]:
        """Its parameters, by name."""
        options = {}
        for each in list(inspect.signature(self.method).parameters.values())[1:]:
            # The types of results stay text, so that no heavy library is imported for them.
            type = (
                eval(each.annotation, self.method.__globals__) if isinstance(each.annotation, str) else each.annotation
            )
            help, like = self._helps.get(each.name, ("", None))
            positional, many = each.name.upper() in self.usage.split(), each.kind is each.VAR_POSITIONAL
            options[each.name] = Option(each.name, type, each.default, help, positional, many, like)
        return options

    @property
    def gives_rows(self) -> bool:
        """Whether its result can be printed as a table."""
        return bool(
            re.search("DataFrame|Rows|Scores|(Load|Stage)Report|Status", str(self.method.__annotations__["return"]))
        )

    def call(self, kb: object, values: Mapping[str, Any]) -> Any:
        """Run it on a knowledge base, with its options by name."""
        group = self.command.partition(" ")[0]
        method = getattr(getattr(kb, group) if group in _GROUPS else kb, self.method.__name__)
        many = [each for name, value in values.items() if self.options[name].many for each in value]
        return method(*many, **{name: value for name, value in values.items() if not self.options[name].many})


OPERATIONS: dict[str, Operation] = {}
"""By their commands."""


def operation(
    usage: str,
    *,
    writes: bool = False,
    table: str | None = None,
    shown: str = "",
    formats: str = "",
    said: str | None = None,
    served: str | None = None,
) -> Callable[[T], T]:
    """Declare a method as an operation. Its signature and its docstring say the rest.

    Args:
        usage: The command, and in capitals the parameters that it takes by position.
        writes: Whether it changes anything but results.
        table: Its table in `columns.toml`.
        shown: The columns that a terminal has room for. The default is all.
        formats: The formats of documents that it can give.
        said: What the command says afterwards. It may name the `result`, the `home` and options, in braces.
        served: If other programs may call it, what their `Grant` has to allow. An empty text is any grant.
    """

    def declare(method: T) -> T:
        needs = None if served is None else frozenset(served.split())
        declared = Operation(method, usage, writes, table, tuple(shown.split()), tuple(formats.split()), said, needs)
        OPERATIONS[declared.command] = declared
        return method

    return declare
