"""Commands that give a study its tables."""

import sys

from graphkb import KnowledgeBase
from graphkb.cli import tables
from graphkb.cli.app import app, helped_by
from graphkb.cli.options import Attributes, Date, Every, File, Format, Kb, KeyFile, Name, NetworkFormat
from graphkb.cli.output import in_hours_and_km, print_rows
from graphkb.cli.terminal import say


@app.command
@helped_by(KnowledgeBase.panel)
def panel(
    user: str | None = None,
    /,
    *,
    every: Every = "week",
    since: Date = None,
    until: Date = None,
    topics: Name = None,
    format: Format = "table",
    attributes: Attributes = None,
    pseudonymise: KeyFile = None,
    kb: Kb,
) -> None:
    rows = kb.panel(
        user, every=every, since=since, until=until, topics=topics, attributes=attributes, pseudonymise=pseudonymise
    )
    columns = [
        "user",
        "period",
        "posts",
        "tracked_hours",
        "observed_hours",
        "home_hours",
        "work_hours",
        "distance_km",
        "places",
    ]
    shares = [name for name in rows.columns if name.startswith("topic_")]
    columns = [*columns[:3], *shares] if topics else [*columns, "regularity"]
    rows = in_hours_and_km(rows) if format == "table" else rows
    counts = [f"{action}_count" for action in ("watch", "listen")]
    print_rows(
        rows,
        format,
        [*columns, *(name for name in rows.columns if name in counts), *tables.first_attributes(kb, "panel")[:1]],
    )


@app.command
@helped_by(KnowledgeBase.compare)
def compare(
    attribute: str,
    /,
    *,
    every: Every = "week",
    since: Date = None,
    until: Date = None,
    topics: Name = None,
    least_hours: float = 0,
    interests: bool = False,
    plot: File = None,
    format: Format = "table",
    pseudonymise: KeyFile = None,
    kb: Kb,
) -> None:
    rows = kb.compare(
        attribute,
        every=every,
        since=since,
        until=until,
        topics=topics,
        least_hours=least_hours,
        interests=interests,
        plot=plot,
        pseudonymise=pseudonymise,
    )
    if format == "table" and not interests:
        import polars as pl

        # Topics that nobody writes about would fill the screen.
        shown = rows.filter((pl.col("mean") != 0).any().over("measure"))
        print_rows(shown, format, [*rows.columns[:-2], *["checked"] * bool(rows["checked"].sum())], most=len(shown))
        print("\nThe interests that most set each group apart:")
        rows = kb.compare(attribute, interests=True, pseudonymise=pseudonymise)
    print_rows(rows, format)
    if plot:
        say(f"Wrote {plot}")


@app.command
@helped_by(KnowledgeBase.ties)
def ties(
    user: str | None = None,
    /,
    *,
    format: NetworkFormat = "table",
    attributes: Attributes = None,
    pseudonymise: KeyFile = None,
    kb: Kb,
) -> None:
    if format == "graphml":
        sys.stdout.write(kb.ties(user, format="graphml", attributes=attributes, pseudonymise=pseudonymise))
    else:
        print_rows(kb.ties(user, pseudonymise=pseudonymise), format)


@app.command
@helped_by(KnowledgeBase.dictionary)
def dictionary(table: str | None = None, /, *, topics: Name = None, format: Format = "table", kb: Kb) -> None:
    rows = kb.dictionary(table, topics=topics)
    print_rows(rows, format, ["table"] * (table is None) + ["column", "type", "unit", "meaning"], most=len(rows))
