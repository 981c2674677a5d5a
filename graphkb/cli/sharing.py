"""Commands that make something to look at or hand on."""

import re
import sys
import webbrowser
from pathlib import Path

from graphkb import KnowledgeBase
from graphkb.cli.arguments import ROWS, Args, Commands, Options, command, optional_user, pseudonymisable, switch, value
from graphkb.cli.output import print_rows
from graphkb.cli.terminal import say
from graphkb.store.home import Home, write_text

SHOWN = Options(
    "what is shown",
    base=value("IRI", "what every resource's IRI starts with"),
    exact_places=switch("exact positions and the names of places, in place of 10 km cells"),
    post_text=switch("the text of three public posts for each topic, as evidence"),
)


def register(commands: Commands) -> None:
    parser = command(commands, "browse", browse, "open Neo4j Browser on the knowledge base")
    parser.add_argument("--no-open", action="store_true", help="only print the addresses")

    parser = command(commands, "report", report, "write a self-contained page about one person or everyone")
    optional_user(parser)
    parser.add_argument("--out", metavar="FILE", help="default: in the home's `exports` folder")

    parser = command(
        commands,
        "export",
        export,
        "profiles as linked data",
        "turtle",
        "jsonld",
        "nt",
        "geojson",
        "vocabulary",
        "shapes",
    )
    optional_user(parser)
    parser.add_argument("--out", metavar="FILE", help="default: standard output")
    SHOWN.add_to(pseudonymisable(parser))

    parser = command(commands, "publish", publish, "send the profiles to a SPARQL endpoint, a named graph each", *ROWS)
    parser.add_argument("url", metavar="URL", help="where updates go")
    parser.add_argument("--query-url", metavar="URL", help="where queries go, if that does not follow from URL")
    SHOWN.add_to(pseudonymisable(parser))


def browse(kb: KnowledgeBase, args: Args) -> None:
    access = kb.browse()
    print(f"Logged in:   {access.page}")
    print(f"Or by hand:  {access.url}")
    print(f"Password in: {access.password_file}")
    if not args.no_open and sys.stdout.isatty():
        webbrowser.open(access.page)


def report(kb: KnowledgeBase, args: Args) -> None:
    page = kb.report(args.user)
    name = "report" if args.user is None else "report-" + re.sub(r"[^\w-]", "_", args.user)[:60]
    path = Path(args.out) if args.out else Home(kb.home).folder("exports") / f"{name}.html"
    write_text(path, page)
    print(path)


def export(kb: KnowledgeBase, args: Args) -> None:
    document = kb.export(args.user, args.format, **SHOWN.given(args))
    if args.out:
        write_text(Path(args.out), document)
        say(f"Wrote {args.out}")
    else:
        sys.stdout.write(document)


def publish(kb: KnowledgeBase, args: Args) -> None:
    print_rows(kb.publish(args.url, args.query_url, **SHOWN.given(args)), args.format)
