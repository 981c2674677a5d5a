"""Arguments that several commands share."""

import argparse
from collections.abc import Callable
from typing import Any, NoReturn, TypeAlias

from graphkb import KnowledgeBase

Args = argparse.Namespace
Commands: TypeAlias = "argparse._SubParsersAction[Any]"
Handler = Callable[[KnowledgeBase, Args], int | None]


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def home_option(parser: Parser) -> None:
    parser.add_argument(
        "--home",
        metavar="DIR",
        default=argparse.SUPPRESS,
        help="the knowledge base's folder (default: GRAPHKB_HOME, else in your data folder)",
    )


def command(commands: Commands, name: str, handler: Handler | None, summary: str, *formats: str) -> Parser:
    """Add a command. One that prints rows gives its `formats`, the default first."""
    parser: Parser = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
    home_option(parser)
    if handler:
        parser.set_defaults(handler=handler)
    if formats:
        parser.add_argument("--format", choices=formats, default=formats[0], help="default: %(default)s")
    return parser


ROWS = ("table", "csv", "json")


def pseudonymisable(parser: Parser) -> Parser:
    parser.add_argument(
        "--pseudonymise",
        metavar="KEYFILE",
        help="keyed hashes for names and ids, and no text, mention, link or position; a missing key file is made",
    )
    return parser


def optional_user(parser: Parser) -> None:
    parser.add_argument("user", nargs="?", metavar="USER", help="one person (default: everyone)")


class Pairs(argparse.Action):
    """Collects repeated NAME=VALUE options in a dictionary."""

    def __call__(self, parser: argparse.ArgumentParser, args: Args, value: Any, option: str | None = None) -> None:
        name, equals, given = value.partition("=")
        if not equals:
            parser.error(f"{option} takes {self.metavar}, not {value!r}")
        setattr(args, self.dest, {**(getattr(args, self.dest) or {}), name.strip(): given})


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 10**9:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1")
    return int(text)


class Options:
    """A set of options that are passed on by name, where they were given."""

    def __init__(self, title: str, **options: dict[str, Any]) -> None:
        self._title = title
        self._options = options

    def __getitem__(self, name: str) -> dict[str, Any]:
        return self._options[name]

    def changed(self, **options: dict[str, Any]) -> "Options":
        return Options(self._title, **self._options | options)

    def add_to(self, parser: Parser) -> None:
        group = parser.add_argument_group(self._title)
        for name, settings in self._options.items():
            flag = settings.get("flag", f"--{name.replace('_', '-')}")
            group.add_argument(flag, dest=name, default=None, **{k: v for k, v in settings.items() if k != "flag"})

    def given(self, args: Args) -> dict[str, Any]:
        return {name: getattr(args, name) for name in self._options if getattr(args, name) is not None}


def value(metavar: str, help: str, **more: Any) -> dict[str, Any]:
    return {"metavar": metavar, "help": help, **more}


def switch(help: str) -> dict[str, Any]:
    return {"action": "store_true", "help": help}


COLUMNS = value("FIELD=HEADING", "which column of a table holds a field; repeatable", flag="--column", action=Pairs)
TABLES = Options("tables", columns=COLUMNS)
PLACE_SIZE = value("METRES", "how far apart visits to one place may be (default: 200)", flag="--place-size", type=float)
LABELLING = Options(
    "labelling",
    topics=value("SET", "thesis20, thesis12, thesis5 or a TOML file"),
    method=value("NAME", "semantic (default) or thesis"),
    model=value("NAME", "a sentence-transformers model on the Hugging Face hub, or its folder"),
    enrichment=value("HOW", "auto (default), none, append or merge"),
    cutoff=value("HOW", "how many words enrich a post: dynamic (default), fixed or threshold"),
    news_days=value("DAYS", "how far before a post its news may be (default: 7)", type=float),
    news_part=value("PART", "both (default), title or body"),
)
POSTS = Options(
    "which posts count",
    since=value("DATE", "none before this"),
    until=value("DATE", "none after this"),
    half_life_days=value("DAYS", "a post this much older than the latest counts half", flag="--half-life", type=float),
    at=value("PLACE", "only those written at home, at work, or at a place of this name or id"),
    hours=value("FROM-TO", "only those written in these local hours, such as 19-23"),
    reposts=switch("reposts too"),
    non_public=switch("non-public posts too"),
)
