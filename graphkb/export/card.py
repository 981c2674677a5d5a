"""`card`: a person in a few thousand characters, for a reader or a prompt."""

import calendar
import re
from dataclasses import replace

import polars as pl

from graphkb.core.cells import json_text
from graphkb.core.errors import one_of
from graphkb.core.progress import counted
from graphkb.core.types import Row
from graphkb.read import tables
from graphkb.read.changes import CHANGES, Changes
from graphkb.read.interests import Interests
from graphkb.read.selection import Selection
from graphkb.stages.profiles.nameable import first_interests
from graphkb.store.columns import Sensitivity
from graphkb.store.days import read_days
from graphkb.store.files import DAYS
from graphkb.store.store import Store

MOST_CHARS = 4000
FORMATS = ("markdown", "json")
_INTERESTS, _SHOWN, _TOPICS, _FEW, _NAME_CHARS = 60, 20, 6, 5, 60
_PARTS = {"night": 0, "morning": 6, "afternoon": 12, "evening": 18}
"""Each starts at this hour, and lasts six."""
_WEEKDAYS = list(map(str, calendar.day_name))


def card(store: Store, user: str, selection: Selection, format: str) -> str:
    """Return the card. If it would be too long, its longest lists lose their last entries."""
    write = _markdown if one_of("format", format, FORMATS) == "markdown" else lambda said: json_text(said) + "\n"
    said = _facts(store, user, selection)
    while len(text := write(said)) > MOST_CHARS:
        max((each for each in said.values() if isinstance(each, list)), key=len).pop()
    return text


def _short(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= _NAME_CHARS else f"{name[: _NAME_CHARS - 1]}…"


def _facts(store: Store, user: str, selection: Selection) -> Row:
    viewer = selection.viewer
    # Counts, times and topics give no words away, so any audience counts for them.
    posts = replace(selection, viewer=replace(viewer, unknown_audience=True)).posts(store, user).drop_nulls("local")
    interests = first_interests(store, user, selection, _INTERESTS) if len(posts) else []
    topics = Interests(store, [user], selection).topics()[user][:_TOPICS] if len(posts) else []
    said: Row = {
        "user": _short(user),
        "posts": len(posts),
        **posts.select(first=pl.min("local").dt.date(), last=pl.max("local").dt.date()).row(0, named=True),
        "interests": [
            {"term": _short(row["term"]), "kind": row["kind"], "posts": row["posts"]}
            | {name: row[name] and row[name].date() for name in ("first", "last")}
            for row in interests[:_SHOWN]
        ],
        **_changes(store, user, selection, interests),
        "topics": [{"topic": _short(row["term"]), "share": round(row["posts"] / len(posts), 2)} for row in topics],
        "week": _posting(posts),
        "tracked": _tracked(store, user) if selection.since is selection.until is None else None,
    }
    if viewer.sees(Sensitivity.EXACT_PLACE):
        places = tables.places(store, viewer, [user]).head(_FEW)
        said["places"] = [{"name": _short(row["caption"]), "visits": row["frequency"]} for row in places.to_dicts()]
    return said


def _changes(store: Store, user: str, selection: Selection, interests: list[Row]) -> Row:
    """The last quarter of the days with a post, against those before."""
    if not interests:
        return {"since": None, **{name: [] for name in CHANGES}}
    found = Changes(store, user, (row["term"] for row in interests), selection.posts(store, user))
    since = found.days[len(found.days) * 3 // 4]
    changed = {(term, kind): change for term, kind, change in found.between(since, found.days[-1]).iter_rows()}
    return {"since": since} | {
        name: [_short(row["term"]) for row in interests if changed.get((row["term"], row["kind"])) == name][:_FEW]
        for name in CHANGES
    }


def _posting(posts: pl.DataFrame) -> Row | None:
    if posts.is_empty():
        return None
    weekday, hour = pl.col("local").dt.weekday(), pl.col("hour")
    days = posts.select(**{name: (weekday == at).mean().round(2) for at, name in enumerate(_WEEKDAYS, 1)})
    parts = posts.select(**{name: hour.is_between(at, at + 5).mean().round(2) for name, at in _PARTS.items()})
    return {
        "days": days.row(0, named=True),
        "hours": parts.row(0, named=True),
        "local": 2 * posts["known"].sum() > len(posts),
    }


def _tracked(store: Store, user: str) -> Row | None:
    """The median day, of those that visits and trips cover for at least half."""
    rows = read_days(store.home, [user] * store.home.file(DAYS, user=user).exists())
    hours = (pl.col("seconds") - pl.col("off").fill_null(0)) / 3600
    days = (
        rows.filter(pl.col("what").is_in(["visit", "leg"]))
        .group_by("day")
        .agg(
            *(hours.filter(pl.col("role") == role).sum().alias(f"{role}_hours") for role in ("home", "work")),
            km=pl.col("amount").filter(pl.col("what") == "leg").sum() / 1000,
            hours=hours.sum(),
            seen=pl.sum("observed") / 3600,
        )
    )
    if (days := days.filter(pl.col("hours") >= 12)).is_empty():
        return None
    usual, weekend = pl.median("home_hours", "work_hours", "km").round(1), pl.col("day").dt.weekday() > 5
    return days.select(days=pl.len(), seen_share=(pl.sum("seen") / pl.sum("hours")).clip(0, 1).round(2)).row(
        0, named=True
    ) | {
        name: some.select(usual).row(0, named=True)
        for name, some in (("weekdays", days.remove(weekend)), ("weekends", days.filter(weekend)))
        if len(some)
    }


def _plain(name: str) -> str:
    """A person's words stay words in Markdown."""
    return re.sub(r"[\\`*_\[\]<>|&]|^[#+-]", r"\\\g<0>", name)


def _shares(shares: Row) -> str:
    return ", ".join(f"{name} {share:.0%}" for name, share in shares.items())


def _markdown(said: Row) -> str:
    tracked, week = said["tracked"], said["week"]
    basis = [f"{counted(said['posts'], 'public post')} from {said['first']} to {said['last']}"] if said["posts"] else []
    if tracked:
        basis.append(f"{counted(tracked['days'], 'tracked day')}, of which {1 - tracked['seen_share']:.0%} is assumed")
    sections = {
        "Interests": [
            f"- {_plain(row['term'])}{'' if row['kind'] == 'article' else ' (' + row['kind'] + ')'}: "
            f"{counted(row['posts'], 'post')}, {row['first']} to {row['last']}"
            for row in said["interests"]
        ],
        f"Since {said['since']}": [
            f"- {name.capitalize()}: {'; '.join(map(_plain, said[name]))}" for name in CHANGES if said[name]
        ],
        "Topics": [
            f"- {_plain(row['topic'].replace('_', ' '))}: {row['share']:.0%} of posts" for row in said["topics"]
        ],
        "The week": [
            f"- Posts by day: {_shares(week['days'])}",
            f"- Posts by {'local time' if week['local'] else 'time in UTC'}: {_shares(week['hours'])}",
        ]
        if week
        else [],
        "Places": [f"- {_plain(row['name'])}: {counted(row['visits'], 'visit')}" for row in said.get("places", ())],
    }
    for name in ("weekdays", "weekends"):
        if day := (tracked or {}).get(name):
            hours = [f"{day[f'{role}_hours']:g} h at {role}" for role in ("home", "work") if day[f"{role}_hours"]]
            sections["The week"].append(
                f"- On {name}, usually {', '.join([*hours, format(day['km'], 'g')])} km of travel"
            )
    opening = f"Worked out from {', and '.join(basis)}." if basis else "There is no public post and no tracked day."
    parts = [f"## {heading}\n\n" + "\n".join(lines) for heading, lines in sections.items() if lines]
    return "\n\n".join([f"# {_plain(said['user'])}", opening, *parts]) + "\n"
