"""Commands about what people care about: profile, similar and concepts."""

import textwrap
from itertools import groupby
from operator import itemgetter
from typing import Annotated

from cyclopts import Parameter

from graphkb import KnowledgeBase
from graphkb.cli.app import app, helped_by
from graphkb.cli.options import Count, Format, Kb, KeyFile, Name, PostOptions
from graphkb.cli.output import print_rows
from graphkb.cli.terminal import printable

_SHOWN_ARTICLES = 3


@app.command
@helped_by(KnowledgeBase.profile)
def profile(
    user: str | None = None,
    /,
    *,
    by: str = "topics",
    every: Name = None,
    top: Count | None = None,
    topics: Name = None,
    format: Format = "table",
    pseudonymise: KeyFile = None,
    posts: PostOptions = PostOptions(),
    kb: Kb,
) -> None:
    rows = kb.profile(user, by, every, top=top, topics=topics, pseudonymise=pseudonymise, **vars(posts))
    if format == "table" and "articles" in rows.columns:
        import polars as pl

        gathered = pl.when(kind="category").then(pl.col("articles").list.head(_SHOWN_ARTICLES))
        rows = rows.drop("path").with_columns(gathered, pl.col("first", "last").dt.date())
    print_rows(rows, format)


@app.command
@helped_by(KnowledgeBase.similar)
def similar(
    user: str | None = None,
    other: str | None = None,
    /,
    *,
    by: str | None = None,
    top: Count = 5,
    cosine: str = "whole",
    format: Format = "table",
    pseudonymise: KeyFile = None,
    posts: PostOptions = PostOptions(),
    kb: Kb,
) -> None:
    rows = kb.similar(user, other, by, top, cosine, pseudonymise=pseudonymise, **vars(posts))
    print_rows(rows, format, [name for name in rows.columns if name != "interests"])


@app.command
@helped_by(KnowledgeBase.concepts)
def concepts(
    user: str,
    /,
    *,
    context: str = "hashtag,time",
    focus: Annotated[tuple[str, ...], Parameter(show_default=False)] = (),
    ranking: str = "contrast",
    format: Format = "table",
    pseudonymise: KeyFile = None,
    posts: PostOptions = PostOptions(),
    kb: Kb,
) -> None:
    rows = kb.concepts(user, context, focus, ranking, pseudonymise=pseudonymise, **vars(posts))
    if format != "table":
        print_rows(rows, format)
        return
    for (number, posts, name), theme in groupby(rows.to_dicts(), key=itemgetter("theme", "posts", "name")):
        print(f"Theme {number}, {posts:,} posts: {printable(name)}")
        for facet, some in groupby(theme, key=lambda row: row["facet"]):
            terms = [" ".join(printable(row["term"]).split()) for row in some]
            for line in terms if facet == "example" else [", ".join(terms)]:
                print(
                    textwrap.fill(line, 110, initial_indent=f"  {facet:<14}", subsequent_indent=" " * 16, max_lines=3)
                )
        print()
