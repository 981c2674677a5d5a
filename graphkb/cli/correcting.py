"""The commands whose words are not their methods' parameters: `users merge`, and most of `correct`."""

from typing import Annotated, Literal

from cyclopts import Parameter

from graphkb import GraphkbError, KnowledgeBase
from graphkb.api.people import CORRECTED
from graphkb.cli.app import command_at
from graphkb.cli.options import Kb
from graphkb.cli.terminal import say

correct = command_at("correct")


@command_at("users merge").default
def merge_users(*users: Annotated[str, Parameter(required=True)], kb: Kb) -> None:
    """Make several users one person.

    Args:
        users: Who goes; and last, who stays and gets their data.
    """
    kb.merge_users(*users[:-1], into=users[-1])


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
    say(CORRECTED)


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
    say(CORRECTED)


@correct.command
def undo(key: str, /, *, kb: Kb) -> None:
    """Take a correction back.

    Args:
        key: From `correct list`.
    """
    _correct(kb, "undo", key)


def _correct(kb: KnowledgeBase, action: str, place: str, value: str | None = None) -> None:
    kb.correct(action, place, value)
    say(CORRECTED)
