"""Commands that give a study its tables."""

import sys
from typing import Literal

from graphkb import KnowledgeBase
from graphkb.cli import people, tables
from graphkb.cli.app import app, helped_by
from graphkb.cli.options import Attributes, Columns, Date, File, Format, Kb, KeyFile, Name, NetworkFormat, Yes, pairs
from graphkb.cli.output import print_rows
from graphkb.cli.terminal import confirm, say
from graphkb.core.progress import counted, some_of

Every = Literal["day", "week", "month"]


@people.users.command(name="attributes")
@helped_by(KnowledgeBase.set_attributes)
def set_attributes(
    file: str,
    /,
    *,
    columns: Columns = None,
    timezone: Name = None,
    date_order: Name = None,
    erase: bool = False,
    drop_additions: bool = False,
    yes: Yes = False,
    kb: Kb,
) -> int:
    report = kb.set_attributes(
        file,
        columns=pairs(columns),
        timezone=timezone,
        date_order=date_order,
        erase=erase,
        drop_additions=drop_additions,
        agree=lambda question: yes or confirm(question),
    )
    if report.unmatched:
        say(f"Nobody has these names, so their rows were not stored, nor any consent: {', '.join(report.unmatched)}.")
    if report.deleted:
        say(f"Deleted {counted(sum(report.deleted.values()), 'record')} of {some_of(sorted(report.deleted))}.")
    say(f"Set {some_of(report.attributes)} for {counted(len(report.users), 'person', 'people')}.")
    return 0 if report.users else 1


@app.command
@helped_by(KnowledgeBase.panel)
def panel(
    user: str | None = None,
    /,
    *,
    every: Every = "week",
    since: Date = None,
    until: Date = None,
    format: Format = "table",
    attributes: Attributes = None,
    pseudonymise: KeyFile = None,
    kb: Kb,
) -> None:
    rows = kb.panel(user, every=every, since=since, until=until, attributes=attributes, pseudonymise=pseudonymise)
    columns = ["user", "period", "posts", "tracked_hours", "home_hours", "work_hours", "distance_m", "places"]
    print_rows(rows, format, [*columns, "regularity", *tables.first_attributes(kb, "panel")[:1]])


@app.command
@helped_by(KnowledgeBase.compare)
def compare(
    attribute: str,
    /,
    *,
    every: Every = "week",
    since: Date = None,
    until: Date = None,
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
        least_hours=least_hours,
        interests=interests,
        plot=plot,
        pseudonymise=pseudonymise,
    )
    if format == "table" and not interests:
        import polars as pl

        # Topics that nobody writes about would fill the screen.
        shown = rows.filter((pl.col("mean") != 0).any().over("measure"))
        print_rows(shown, format, rows.columns[:-1], most=len(shown))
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
def dictionary(table: str | None = None, /, *, format: Format = "table", kb: Kb) -> None:
    rows = kb.dictionary(table)
    print_rows(rows, format, ["table"] * (table is None) + ["column", "type", "unit", "meaning"], most=len(rows))
