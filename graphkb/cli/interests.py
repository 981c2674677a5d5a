"""Commands about what people care about: profile, similar and concepts."""

import textwrap
from itertools import groupby

from graphkb import KnowledgeBase
from graphkb.cli.arguments import POSTS, ROWS, Args, Commands, command, optional_user, positive, pseudonymisable
from graphkb.cli.output import print_rows
from graphkb.cli.terminal import printable

_KINDS = (
    "topics, categories, words, enriched, all-words, routine, or strength-, eigenvector- or betweenness- "
    "followed by words or topics"
)


def register(commands: Commands) -> None:
    parser = command(commands, "profile", profile, "ranked interests", *ROWS)
    optional_user(parser)
    parser.add_argument("--by", metavar="KIND", default="topics", help=f"{_KINDS} (default: topics)")
    parser.add_argument("--every", metavar="PERIOD", help="a profile for each week, month, quarter or year")
    parser.add_argument("--top", metavar="N", type=positive, help="only the first terms of each profile")
    POSTS.add_to(pseudonymisable(parser))

    parser = command(commands, "similar", similar, "the most similar people, or how two compare", *ROWS)
    optional_user(parser)
    parser.add_argument("other", nargs="?", metavar="OTHER", help="compare with this person on every profile")
    parser.add_argument("--by", metavar="KIND", help=f"combined (default), {_KINDS}")
    parser.add_argument("--top", metavar="N", type=positive, default=5, help="how many for each (default: 5)")
    parser.add_argument(
        "--cosine", default="whole", metavar="HOW", help="whole (default), or shared-terms as in the thesis"
    )
    POSTS.add_to(pseudonymisable(parser))

    parser = command(commands, "concepts", concepts, "a person's themes in a context", *ROWS)
    parser.add_argument("user", metavar="USER", help="one person")
    facets = "hashtag, link, mention, person, organisation, location, emitted, place, time"
    parser.add_argument(
        "--context", default="hashtag,time", metavar="FACETS", help=f"any of {facets} (default: hashtag,time)"
    )
    parser.add_argument("--focus", action="append", default=[], metavar="TERM", help="one entity, or hours; repeatable")
    parser.add_argument(
        "--ranking", default="contrast", metavar="HOW", help="contrast (default), or printed as in the paper"
    )
    POSTS.add_to(pseudonymisable(parser))


def profile(kb: KnowledgeBase, args: Args) -> None:
    rows = kb.profile(args.user, args.by, args.every, **POSTS.given(args))
    if args.top:
        rows = rows.group_by([name for name in ("user", "period") if name in rows.columns], maintain_order=True).head(
            args.top
        )
    print_rows(rows, args.format)


def similar(kb: KnowledgeBase, args: Args) -> None:
    print_rows(kb.similar(args.user, args.other, args.by, args.top, args.cosine, **POSTS.given(args)), args.format)


def concepts(kb: KnowledgeBase, args: Args) -> None:
    rows = kb.concepts(args.user, args.context, args.focus, args.ranking, **POSTS.given(args))
    if args.format != "table":
        print_rows(rows, args.format)
        return
    for (number, posts), theme in groupby(rows.to_dicts(), key=lambda row: (row["theme"], row["posts"])):
        print(f"Theme {number}, {posts:,} posts")
        for facet, some in groupby(theme, key=lambda row: row["facet"]):
            terms = [" ".join(printable(row["term"]).split()) for row in some]
            for line in terms if facet == "example" else [", ".join(terms)]:
                print(
                    textwrap.fill(line, 110, initial_indent=f"  {facet:<14}", subsequent_indent=" " * 16, max_lines=3)
                )
        print()
