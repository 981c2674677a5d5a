"""How people talk about the subjects that are common anchors, and how they do what codebooks often count."""

from functools import cache
from importlib import resources


def invented_posts() -> list[str]:
    """Return the posts of every subject, once each."""
    return sorted({post for posts in posts_by_subject().values() for post in posts})


def posts_by_subject() -> dict[str, tuple[str, ...]]:
    """The invented posts of `subjects.txt`, under each title of their heading, in lower case."""
    return _sections("subjects.txt")


def posts_by_act() -> dict[str, tuple[str, ...]]:
    """The invented posts of `acts.txt`, under each wording of their heading."""
    return _sections("acts.txt")


@cache
def _sections(file: str) -> dict[str, tuple[str, ...]]:
    text = resources.files("graphkb.stages.topics").joinpath(file).read_text(encoding="utf-8")
    sections = (section.strip().splitlines() for section in text.split("\n[")[1:])
    return {title: tuple(posts) for heading, *posts in sections for title in heading[:-1].lower().split(" | ")}
