"""Commands that print what the knowledge base holds or works out."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from graphkb import GraphkbError, KnowledgeBase
from graphkb.cli.arguments import (
    LABELLING,
    ROWS,
    TABLES,
    Args,
    Commands,
    Pairs,
    command,
    optional_user,
    pseudonymisable,
)
from graphkb.cli.output import TABLE_ROWS, print_rows
from graphkb.cli.terminal import say
from graphkb.core.results import Rows

# Each listing, and the columns that fit a terminal.
_LISTINGS = {
    "posts": ("stored posts with their topics", ["user", "time", "text", "topics"]),
    "fixes": ("stored fixes", ["user", "time", "utc_offset_min", "lat", "lon", "accuracy_m"]),
    "visits": ("visits in order of time", ["user", "start", "end", "place", "name", "role"]),
    "places": (
        "places, the most important first",
        ["user", "place", "name", "role", "lat", "lon", "area_m", "intensity_s", "frequency", "important"],
    ),
}


def register(commands: Commands) -> None:
    actions = pseudonymisable(command(commands, "users", users, "a row for each person", *ROWS)).add_subparsers(
        metavar="ACTION"
    )
    parser = command(
        actions, "merge", lambda kb, args: kb.merge_users(*args.users, into=args.into), "make several users one person"
    )
    parser.add_argument("users", nargs="+", metavar="USER", help="who goes")
    parser.add_argument("into", metavar="INTO", help="who stays, and gets their data")
    parser = command(
        actions, "rename", lambda kb, args: kb.rename_user(args.user, args.name), "give a user another name"
    )
    parser.add_argument("user", metavar="USER", help="the present name")
    parser.add_argument("name", metavar="NAME", help="the new one")
    parser = command(
        actions,
        "timezone",
        lambda kb, args: kb.set_timezone(args.user, args.zone),
        "set a user's local time where no fix tells it",
    )
    parser.add_argument("user", metavar="USER", help="whose")
    parser.add_argument("zone", nargs="?", metavar="ZONE", help="such as Europe/Rome; none removes it")

    for name, (summary, columns) in _LISTINGS.items():
        formats = (*ROWS, "geojson", "trackintel") if name in ("visits", "places") else ROWS
        optional_user(pseudonymisable(command(commands, name, partial(listing, name, columns), summary, *formats)))

    parser = command(commands, "classify", classify, "topics with their evidence; stores nothing", *ROWS)
    parser.add_argument("texts", nargs="*", metavar="TEXT", help="each in quotes")
    parser.add_argument("--file", metavar="FILE", help="a table with a text column")
    TABLES.add_to(parser)
    LABELLING.add_to(parser)

    parser = command(commands, "query", query, "run Cypher, read-only; alone, list the catalogue", *ROWS)
    parser.add_argument("query", nargs="?", metavar="NAME|CYPHER", help="a query of the catalogue, or your own")
    parser.add_argument("--param", action=Pairs, metavar="NAME=VALUE", help="a parameter; repeatable")
    parser.add_argument("--write", action="store_true", help="let the query change the graph")


def users(kb: KnowledgeBase, args: Args) -> None:
    print_rows(
        kb.users(),
        args.format,
        ["user", "posts", "fixes", "checkins", "days_tracked", "places", "home_share", "unlabelled_share"],
    )


def listing(name: str, columns: Sequence[str], kb: KnowledgeBase, args: Args) -> None:
    if args.pseudonymise and args.format not in ROWS:
        raise GraphkbError(f"pseudonymised {name} have no positions, which {args.format} needs")
    rows = getattr(kb, name)(args.user)
    if args.format in ROWS:
        print_rows(rows, args.format, columns)
    else:
        from graphkb.export import geodata

        sys.stdout.write(geodata.geojson(rows) if args.format == "geojson" else geodata.trackintel_csv(rows))


def classify(kb: KnowledgeBase, args: Args) -> None:
    labelled = kb.classify(*args.texts, file=args.file, **TABLES.given(args), **LABELLING.given(args))
    if args.format != "table":
        print_rows(labelled, args.format)
        return
    shown, none = labelled.head(TABLE_ROWS // 3), {"topic": "(none)", "score": None, "path": None}
    rows = [
        label | {"text": "" if rank else row["text"]}
        for row in shown.to_dicts()
        for rank, label in enumerate(row["topics"] or [none])
    ]
    print_rows(Rows(["text", "topic", "score", "path"], rows), "table")
    if len(shown) < len(labelled):
        say(f"The first {len(shown)} of {len(labelled):,} texts; --format csv or json gives all.")


def query(kb: KnowledgeBase, args: Args) -> None:
    with _without("pandas", "pyarrow"):
        parameters = kb.read_parameters(args.query, args.param) if args.query and args.param else {}
        print_rows(kb.query(args.query, parameters, args.write), args.format)


@contextmanager
def _without(*modules: str) -> Iterator[None]:
    """The driver imports these wherever they are installed, which would double the time of a query."""
    hidden = [name for name in modules if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]
