"""Commands that correct what is known of people."""

from typing import Literal

from cyclopts import App

from graphkb import KnowledgeBase
from graphkb.cli import tables
from graphkb.cli.app import app, helped_by
from graphkb.cli.options import Format, Kb, Several, Time
from graphkb.cli.output import print_rows
from graphkb.cli.terminal import say
from graphkb.core.errors import GraphkbError

_DONE = "Done. It holds for new data and later analyses too; `correct list` shows what can be undone."
users = app[tables.users.__name__]
correct = app.command(App(name="correct", help="Put places, visits, modes, links and interests right."))


@users.command(name="merge")
def merge_users(*users: Several, kb: Kb) -> None:
    """Make several users one person.

    Args:
        users: Who goes; and last, who stays and gets their data.
    """
    kb.merge_users(*users[:-1], into=users[-1])


@users.command(name="rename")
@helped_by(KnowledgeBase.rename_user)
def rename_user(old: str, new: str, /, *, kb: Kb) -> None:
    kb.rename_user(old, new)


@users.command(name="timezone")
@helped_by(KnowledgeBase.set_timezone)
def set_timezone(user: str, zone: str | None = None, /, *, kb: Kb) -> None:
    kb.set_timezone(user, zone)


@correct.command
def name(place: str, name: str, /, *, kb: Kb) -> None:
    """Give a place a name.

    Args:
        place: An id from `places`.
        name: The name, in quotes.
    """
    _correct(kb, "name", place, name)


@correct.command
def merge(place: str, other: str, /, *, kb: Kb) -> None:
    """Make two places one.

    Args:
        place: An id from `places`.
        other: Another of the same person's.
    """
    _correct(kb, "merge", place, other)


@correct.command
def ignore(place: str, /, *, kb: Kb) -> None:
    """Leave a place and its visits out of all results.

    Args:
        place: An id from `places`.
    """
    _correct(kb, "ignore", place)


@correct.command
def role(place: str, role: Literal["home", "work", "none"], /, *, kb: Kb) -> None:
    """Say that a place is a home, a work place, or neither.

    Args:
        place: An id from `places`.
        role: What it is.
    """
    _correct(kb, "role", place, role)


@correct.command
@helped_by(KnowledgeBase.correct_visit)
def visit(
    user: str,
    at: str | None = None,
    /,
    *,
    start: Time = None,
    end: Time = None,
    place: str | None = None,
    delete: bool = False,
    kb: Kb,
) -> None:
    kb.correct_visit(user, at, start=start, end=end, place=place, delete=delete)
    say(_DONE)


@correct.command
@helped_by(KnowledgeBase.correct_mode)
def mode(user: str, at: str, mode: str, /, *, route: bool = False, kb: Kb) -> None:
    kb.correct_mode(user, at, mode, route=route)
    say(_DONE)


@correct.command
def link(user: str, words: str, article: str | None = None, /, *, nothing: bool = False, kb: Kb) -> None:
    """Say what a person means by some words, or that they mean nothing.

    Args:
        user: Whose words.
        words: As the posts have them, in any case or as a hashtag.
        article: An article's title, in quotes.
        nothing: The words are neither a link nor a phrase.
    """
    if nothing != (article is None):
        raise GraphkbError("give either the article that the words mean, or --nothing")
    kb.correct_link(user, words, article)
    say(_DONE)


@correct.command
def interest(user: str, interest: str, /, *, hide: bool = False, join: str | None = None, kb: Kb) -> None:
    """Hide one of a person's interests, or join it to another.

    Args:
        user: Whose interest.
        interest: A term from `profile --by interests`.
        hide: Leave it out of their interests.
        join: The article or phrase that it is the same as.
    """
    if hide != (join is None):
        raise GraphkbError("give either --hide, or --join with the other interest")
    kb.correct_interest(user, interest, join=join)
    say(_DONE)


@correct.command
def undo(key: str, /, *, kb: Kb) -> None:
    """Take a correction back.

    Args:
        key: From `correct list`.
    """
    _correct(kb, "undo", key)


def _correct(kb: KnowledgeBase, action: str, place: str, value: str | None = None) -> None:
    kb.correct(action, place, value)
    say(_DONE)


@correct.command(name="list")
@helped_by(KnowledgeBase.corrections)
def corrections(user: str | None = None, /, *, format: Format = "table", kb: Kb) -> None:
    print_rows(kb.corrections(user), format, ["key", "user", "said"])
