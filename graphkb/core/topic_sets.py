"""Topic sets: names, and the Wikipedia categories that anchor them."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

from graphkb.core.errors import GraphkbError, one_of
from graphkb.core.hashing import key_of

BUILT_IN = ("thesis20", "thesis12", "thesis5")
MAX_TOPICS = 500


@dataclass(frozen=True)
class Topic:
    """One topic of a topic set, with its anchor categories."""

    name: str
    categories: tuple[str, ...]
    description: tuple[str, ...]
    wikis: Mapping[str, tuple[str, ...]]
    """Anchors that take the place of `categories` in the wiki of that name or language."""

    def anchors(self, wiki: Mapping[str, Any] | None) -> tuple[str, ...]:
        """Return the titles of the topic's anchors in this wiki."""
        names = (wiki["name"], wiki.get("language", "")) if wiki else ()
        return next((self.wikis[name] for name in names if name in self.wikis), self.categories)


@dataclass(frozen=True)
class TopicSet:
    """The topics that posts can be labelled with."""

    name: str
    topics: tuple[Topic, ...]
    text: str
    """The TOML that it was read from."""
    exhaustive: bool = False
    """Whether every text is about one of the topics."""

    @property
    def key(self) -> str:
        """Changes with the set's meaning, but not with its comments or layout."""
        return key_of(self.name, self.topics, *["exhaustive"] * self.exhaustive)[:16]

    @property
    def names(self) -> list[str]:
        """The topics' names, in the file's order."""
        return [topic.name for topic in self.topics]


def load_topic_set(name: str, folder: Path = Path()) -> TopicSet:
    """A built-in set by its name, or a TOML file by its path from `folder`."""
    if name in BUILT_IN:
        text = resources.files("graphkb.core").joinpath("sets", f"{name}.toml").read_text(encoding="utf-8")
        return parse_topic_set(name, text)
    path = folder / Path(name).expanduser()
    if not path.is_file():
        raise GraphkbError(f"unknown topic set {name!r}; give a TOML file, or one of {', '.join(BUILT_IN)}")
    try:
        return parse_topic_set(path.stem, path.read_text(encoding="utf-8-sig"))
    except (GraphkbError, tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise GraphkbError(f"{path}: {error}") from error


def parse_topic_set(name: str, text: str) -> TopicSet:
    """Read a topic set from TOML, or raise an error that names what is wrong with it."""
    document = {key.lower(): value for key, value in tomllib.loads(text).items()}
    tables, exhaustive = document.get("topics"), document.get("exhaustive", False)
    if not isinstance(exhaustive, bool):
        raise GraphkbError("exhaustive must be true or false, without quotes")
    if not isinstance(tables, dict) or not tables:
        raise GraphkbError('no topics; each needs a heading like [topics.music], then categories = ["Music"]')
    if len(tables) > MAX_TOPICS:
        raise GraphkbError(f"{len(tables)} topics, and the limit is {MAX_TOPICS}")
    return TopicSet(name, tuple(_topic(topic, table) for topic, table in tables.items()), text, exhaustive)


def _topic(name: str, table: object) -> Topic:
    if not isinstance(table, dict):
        table = {"categories": table}
    if "exhaustive" in map(str.lower, table):
        raise GraphkbError("exhaustive is said of the whole set; move that line above the first heading")
    keys = ("categories", "description", "wikis")
    fields = {one_of(f"key of topic {name}:", key.lower(), keys): value for key, value in table.items()}
    wikis = fields.get("wikis", {})
    if not isinstance(wikis, dict):
        raise GraphkbError(f'wikis of topic {name} must be a table, like wikis.itwiki = ["Musica"]')
    categories = _titles(name, fields.get("categories", []))
    if not categories:
        raise GraphkbError(f"topic {name} has no categories")
    anchors = {wiki: _titles(name, titles) for wiki, titles in wikis.items()}
    return Topic(name, categories, _texts(name, fields.get("description", [])), anchors)


def _texts(topic: str, value: object) -> tuple[str, ...]:
    items: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        raise GraphkbError(f"topic {topic} has {value!r} where a text or a list of texts belongs")
    return tuple(dict.fromkeys(" ".join(item.split()) for item in items if item.strip()))


def _titles(topic: str, value: object) -> tuple[str, ...]:
    """As a wiki spells them: with spaces, and with a capital first letter."""
    titles = (text.removeprefix("Category:").replace("_", " ").strip() for text in _texts(topic, value))
    return tuple(dict.fromkeys(title[:1].upper() + title[1:] for title in titles if title))
