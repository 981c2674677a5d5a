"""Whether posts or activity count for someone."""

from collections.abc import Sequence

from graphkb.core.errors import one_of
from graphkb.core.progress import counted
from graphkb.store.stages import ACTIONS, PROFILES
from graphkb.store.status import Status
from graphkb.store.store import Store

POSTS, ACTIVITY, ALL = SOURCES = ("posts", "activity", "all")


def without_posts(store: Store, user: str | None) -> tuple[list[str], int]:
    """Return those who have activity and no posts, and how many have posts: of everyone, or of one user."""
    store.users(user)
    status = Status(store, user)
    posting = set(status.concerned(PROFILES, user))
    return [name for name in status.concerned(ACTIONS, user) if name not in posting], len(posting)


def source_for(store: Store, asked: str | None, user: str | None) -> str:
    """Return the source that is asked for. The default is posts, unless this user or everyone has only activity."""
    if asked is not None:
        return one_of("source", asked.lower(), SOURCES)
    silent, posting = without_posts(store, user)
    if posting or not silent:
        return POSTS
    note_activity_counts(store, silent)
    return ACTIVITY


def note_activity_counts(store: Store, users: Sequence[str]) -> None:
    """Say that these people's results are from their activity."""
    who = f"{users[0]!r} has" if len(users) == 1 else f"{counted(len(users), 'person', 'people')} have"
    store.reporter.note(f"{who} no posts, so this rests on what they watched, listened to, searched for and liked.")
