"""A command for each operation. It prints the result as its declaration says, unless it has a presenter."""

import inspect
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import Parameter

from graphkb import KnowledgeBase
from graphkb.api.operations import OPERATIONS, Operation
from graphkb.cli.app import command_at
from graphkb.cli.options import TABLE_FORMATS, Kb, annotation_of, format_of, pairs
from graphkb.cli.output import TABLE_ROWS, in_hours_and_km, print_rows
from graphkb.cli.terminal import confirm, say
from graphkb.core.results import Rows

_NOT_TYPED = ("format", "agree", "username", "password")
"""A secret must not be on a command line."""
_WRITTEN = ("plot", "save", "out")
_YES = {"yes": "Do not ask."}


@dataclass
class Call:
    """One command line."""

    operation: Operation
    kb: KnowledgeBase
    options: dict[str, Any]
    """For the method."""
    format: str
    flags: dict[str, bool]
    """Those that only the command has."""

    def run(self) -> Any:
        """Call the method."""
        return self.operation.call(self.kb, self.options)

    def show(self, result: Any, columns: Sequence[str] | None = None, most: int = TABLE_ROWS) -> None:
        """Print a document, or rows. A table has these columns, or else those that are declared."""
        if isinstance(result, str):
            sys.stdout.write(result)
        else:
            readable = self.format == "table" and (columns or self.operation.shown) and not isinstance(result, Rows)
            print_rows(
                in_hours_and_km(result) if readable else result, self.format, columns or self.operation.shown, most
            )

    def say_written(self) -> None:
        """Name the files that options have asked for."""
        for path in filter(None, map(self.options.get, _WRITTEN)):
            say(f"Wrote {path}")


Presenter = Callable[[Call], int | None]
_PRESENTERS: dict[str, tuple[Presenter, dict[str, str]]] = {}


def presents(*commands: str, flags: dict[str, str] | None = None) -> Callable[[Presenter], Presenter]:
    """Have a function run these commands and return their exit status. They gain the `flags`, each with its help."""

    def declare(presenter: Presenter) -> Presenter:
        _PRESENTERS.update(dict.fromkeys(commands, (presenter, flags or {})))
        return presenter

    return declare


def _plainly(call: Call) -> None:
    operation, result = call.operation, call.run()
    if operation.gives_rows or operation.formats:
        call.show(result)
    if operation.said:
        say(operation.said.format(result=result, home=call.kb.home, **call.options))


def _command(operation: Operation) -> Callable[..., int | None]:
    presenter, flags = _PRESENTERS.get(operation.command, (_plainly, {}))
    flags = flags | (_YES if "agree" in operation.options else {})
    typed = [option for option in operation.options.values() if option.name not in _NOT_TYPED]
    kinds = inspect.Parameter
    parameters = [
        kinds(
            each.name,
            kinds.VAR_POSITIONAL if each.many else kinds.POSITIONAL_ONLY if each.positional else kinds.KEYWORD_ONLY,
            default=each.default,
            annotation=annotation_of(each),
        )
        for each in typed
    ]
    if formats := [*TABLE_FORMATS * operation.gives_rows, *operation.formats]:
        own = None if operation.gives_rows else operation.options.get("format")
        annotation = format_of(formats, own.help if own else "How it is printed.")
        parameters.append(kinds("format", kinds.KEYWORD_ONLY, default=formats[0], annotation=annotation))
    for name, help in flags.items():
        annotation = Annotated[bool, Parameter(help=help)]
        parameters.append(kinds(name, kinds.KEYWORD_ONLY, default=False, annotation=annotation))
    parameters.append(kinds("kb", kinds.KEYWORD_ONLY, annotation=Kb))
    signature = inspect.Signature(sorted(parameters, key=lambda each: each.kind))

    def command(*words: object, **named: object) -> int | None:
        (bound := signature.bind(*words, **named)).apply_defaults()
        given, format = bound.arguments, bound.arguments.get("format", "table")
        options = {each.name: pairs(given[each.name]) if each.typed is dict else given[each.name] for each in typed}
        if "format" in operation.options and format in operation.formats:
            options["format"] = format
        if "agree" in operation.options:
            options["agree"] = lambda question: given["yes"] or confirm(question)
        return presenter(Call(operation, given["kb"], options, format, {name: given[name] for name in flags}))

    command.__signature__ = signature  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    command.__doc__ = operation.summary
    return command


def add_commands() -> None:
    """Add the operations' commands, once their presenters are known."""
    for words, operation in OPERATIONS.items():
        command_at(words).default(_command(operation))
