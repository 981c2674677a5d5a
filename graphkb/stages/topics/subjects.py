"""How people talk about the subjects that topic sets often use as anchors."""

from functools import cache
from importlib import resources


def invented_posts() -> list[str]:
    """Return the posts of every subject, once each."""
    return sorted({post for posts in posts_by_subject().values() for post in posts})


@cache
def posts_by_subject() -> dict[str, tuple[str, ...]]:
    """The invented posts of `subjects.txt`, under each title of their heading, in lower case."""
    text = resources.files("graphkb.stages.topics").joinpath("subjects.txt").read_text(encoding="utf-8")
    sections = (section.strip().splitlines() for section in text.split("\n[")[1:])
    return {title: tuple(posts) for heading, *posts in sections for title in heading[:-1].lower().split(" | ")}
