"""What the queries of this stage give, and take."""

from typing import TypedDict


class Account(TypedDict):
    """One of a person's accounts."""

    source: str | None
    id: str
    handle: str | None
    versions: str | None
    """JSON of what each load says otherwise, such as an earlier handle."""


class Person(TypedDict):
    """All by which others can address a person."""

    user: str
    posts: int
    accounts: list[Account]
    former: list[str]
    """Their former names."""
    no_account: list[str]
    """The sources of their posts that have no account."""


class Placed(TypedDict):
    """Whose a post is, and where and when it was posted."""

    user: str
    element: str
    source: str | None
    second: int | None


class Addressing(Placed):
    """A public post that may address someone."""

    text: str
    repost: bool | None
    reply_to: str | None
    repost_of: str | None
    author_replied_to: str | None
    author_reposted: str | None
    mentioned: str | None


class Target(Placed):
    """A post whose id another post names."""

    id: str
    public: bool


class Tie(TypedDict):
    """How one person addresses another."""

    other: str | None
    posts: list[list[str]]
    """Each post's element id, and the kind of the tie."""
