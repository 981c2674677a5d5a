"""The graph as read-only py2neo objects, for notebooks."""

from datetime import UTC
from typing import Any, NoReturn

from interchange.time import Date, DateTime
from py2neo import ogm

from graphkb.core.errors import GraphkbError
from graphkb.store.address import Address


def _refuse(*_: object, **__: object) -> NoReturn:
    raise GraphkbError("these objects are read-only: py2neo cannot write graphkb's times safely")


class Value(ogm.Property):  # type: ignore[misc]
    """py2neo drops the zone from times. All of ours are stored in UTC, so that is put back."""

    def __get__(self, instance: Any, owner: Any) -> Any:
        value = super().__get__(instance, owner) if instance is not None else self
        if isinstance(value, DateTime):
            return value.to_native().replace(tzinfo=UTC)
        return value.to_native() if isinstance(value, Date) else value

    __set__ = _refuse


class User(ogm.Model):  # type: ignore[misc]
    """A person."""

    __primarykey__ = "name"
    name, timezone, fixes = Value("name"), Value("timezone"), Value("fixes")
    posts = ogm.RelatedTo("Post", "POSTED")
    visits = ogm.RelatedTo("Visit", "MADE")
    similar = ogm.RelatedTo("User", "SIMILAR_TO")
    # py2neo follows a relationship to nodes of any label.
    _interests = ogm.RelatedTo("Topic", "INTERESTED_IN")

    @property
    def topics(self) -> list["Topic"]:
        """The topics that the person is interested in."""
        return [each for each in self._interests if each.__node__.has_label("Topic")]

    @property
    def categories(self) -> list["Category"]:
        """The categories that the person is interested in."""
        return [Category.wrap(node) for each in self._interests if (node := each.__node__).has_label("Category")]

    @property
    def articles(self) -> list["Article"]:
        """The articles that the person keeps returning to."""
        return [Article.wrap(node) for each in self._interests if (node := each.__node__).has_label("Article")]

    @property
    def places(self) -> list["Place"]:
        """The places that the person has visited."""
        return list({place.id: place for visit in self.visits for place in visit.place}.values())


class Post(ogm.Model):  # type: ignore[misc]
    """A post, with its topics."""

    __primarykey__ = "key"
    key, id, time, utc_offset_min = Value("key"), Value("id"), Value("time"), Value("utc_offset_min")
    text, source, location = Value("text"), Value("source"), Value("location")
    public, repost = Value("public"), Value("repost")
    author = ogm.RelatedFrom("User", "POSTED")
    topics = ogm.RelatedTo("Topic", "ABOUT")
    articles = ogm.RelatedTo("Article", "REFERS_TO")
    during = ogm.RelatedTo("Visit", "DURING")


class Topic(ogm.Model):  # type: ignore[misc]
    """A topic, with its anchors and posts."""

    __primarykey__ = "name"
    name, set, active = Value("name"), Value("set"), Value("active")
    anchors = ogm.RelatedTo("Category", "ANCHORED_AT")
    posts = ogm.RelatedFrom("Post", "ABOUT")


class Article(ogm.Model):  # type: ignore[misc]
    """An article of the wiki."""

    __primarykey__ = "title"
    title, text, popularity, wikidata = Value("title"), Value("text"), Value("popularity"), Value("wikidata")
    categories = ogm.RelatedTo("Category", "IN_CATEGORY")


class Category(ogm.Model):  # type: ignore[misc]
    """A category of the wiki."""

    __primarykey__ = "title"
    title, hidden, shortcut = Value("title"), Value("hidden"), Value("shortcut")
    parents = ogm.RelatedTo("Category", "SUBCATEGORY_OF")
    children = ogm.RelatedFrom("Category", "SUBCATEGORY_OF")
    nearest_topics = ogm.RelatedTo("Topic", "NEAREST_TOPIC")


class Visit(ogm.Model):  # type: ignore[misc]
    """One stay at a place."""

    start, end, utc_offset_min, location = Value("start"), Value("end"), Value("utc_offset_min"), Value("location")
    place = ogm.RelatedTo("Place", "AT")


class Place(ogm.Model):  # type: ignore[misc]
    """A group of one person's visits."""

    __primarykey__ = "id"
    id, name, location, important = Value("id"), Value("name"), Value("location"), Value("important")
    role, role_since, role_until = Value("role"), Value("role_since"), Value("role_until")
    area_m, intensity_s, frequency = Value("area_m"), Value("intensity_s"), Value("frequency")
    visits = ogm.RelatedFrom("Visit", "AT")
    next = ogm.RelatedTo("Place", "NEXT")


class Repository(ogm.Repository):  # type: ignore[misc]
    """A py2neo repository that refuses to write."""

    save = delete = create = merge = push = _refuse


def repository(address: Address) -> Repository:
    """Return a read-only repository that is connected to this server."""
    # py2neo's own routing predates Neo4j 5, and reading needs none.
    uri = address.uri.replace("neo4j", "bolt", 1) if address.uri.startswith("neo4j") else address.uri
    return Repository(uri, auth=(address.username, address.password), name=address.database)
