"""Commands that make something to look at or hand on."""

import sys
from pathlib import Path

from graphkb import KnowledgeBase
from graphkb.cli.arguments import Args, Commands, Options, command, optional_user, switch, value
from graphkb.cli.terminal import say
from graphkb.home import write_text

SHOWN = Options(
    "what is shown",
    base=value("IRI", "what every resource's IRI starts with"),
    exact_places=switch("exact positions and the names of places, in place of 10 km cells"),
    post_text=switch("the text of three public posts for each topic, as evidence"),
)


def register(commands: Commands) -> None:
    parser = command(commands, "export", export, "profiles as linked data", "turtle", "jsonld", "nt", "geojson")
    optional_user(parser)
    parser.add_argument("--out", metavar="FILE", help="default: standard output")
    SHOWN.add_to(parser)


def export(kb: KnowledgeBase, args: Args) -> None:
    document = kb.export(args.user, args.format, **SHOWN.given(args))
    if args.out:
        write_text(Path(args.out), document)
        say(f"Wrote {args.out}")
    else:
        sys.stdout.write(document)
