"""Topic sets, also called codebooks: names, with Wikipedia categories, descriptions or examples to define each."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from importlib import resources
from pathlib import Path
from typing import Any

from graphkb.core.errors import GraphkbError, one_of, unknown
from graphkb.core.hashing import key_of

BUILT_IN = ("thesis20", "thesis12", "thesis5")
MAX_TOPICS, MAX_EXAMPLES = 500, 200
NO_TOPIC = ("none", "(none)")
"""What people write for a post that has no topic."""


@dataclass(frozen=True)
class Topic:
    """One topic of a topic set. It has anchor categories, a description or examples, or several of those."""

    name: str
    categories: tuple[str, ...]
    description: tuple[str, ...]
    wikis: Mapping[str, tuple[str, ...]]
    """Anchors that take the place of `categories` in the wiki of that name or language."""
    examples: tuple[str, ...] = field(default=(), repr=False)
    counterexamples: tuple[str, ...] = field(default=(), repr=False)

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
        shown = [(each.name, each.examples, each.counterexamples) for each in self.topics]
        shown = [each for each in shown if any(each[1:])]
        return key_of(self.name, self.topics, *["exhaustive"] * self.exhaustive, *shown)[:16]

    @property
    def names(self) -> list[str]:
        """The topics' names, in the file's order."""
        return [topic.name for topic in self.topics]

    def spelled(self, label: str) -> str | None:
        """Return the topic that a typed label means, in any letter case, or None for `none`."""
        known: dict[str, str | None] = dict.fromkeys(NO_TOPIC) | {_plain(name): name for name in self.names}
        if label not in self.names and _plain(label) not in known:
            raise unknown(f"topic of {self.name}:", label, self.names)
        return label if label in self.names else known[_plain(label)]

    def meant(self, labels: Iterable[str]) -> list[str]:
        """Return the topics that someone gave one post, or raise an error if those cannot all hold."""
        topics = list(dict.fromkeys(map(self.spelled, labels)))
        if None in topics and len(topics) > 1:
            raise GraphkbError("`none` cannot go with a topic")
        if self.exhaustive and len(topics) > 1:
            raise GraphkbError(f"{self.name} is exhaustive, so a post has one topic, not {len(topics)}")
        return [topic for topic in topics if topic is not None]


def _plain(label: str) -> str:
    return "_".join(label.casefold().replace("-", " ").split())


def load_topic_set(name: str, folder: Path = Path()) -> TopicSet:
    """A built-in set by its name, or a TOML file by its path from `folder`."""
    if name in BUILT_IN:
        text = resources.files("graphkb.core").joinpath("sets", f"{name}.toml").read_text(encoding="utf-8")
        return parse_topic_set(name, text)
    path = folder / Path(name).expanduser()
    if not path.is_file():
        raise GraphkbError(f"unknown topic set {name!r}; give a TOML file, a codebook, or one of {', '.join(BUILT_IN)}")
    try:
        return parse_topic_set(path.stem, path.read_text(encoding="utf-8-sig"))
    except (GraphkbError, tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise GraphkbError(f"{path}: {error}") from error


@lru_cache(32)
def parse_topic_set(name: str, text: str) -> TopicSet:
    """Read a topic set from TOML, or raise an error that names what is wrong with it."""
    document = {key.lower(): value for key, value in tomllib.loads(text).items()}
    tables, exhaustive = document.get("topics"), document.get("exhaustive", False)
    if not isinstance(exhaustive, bool):
        raise GraphkbError("exhaustive must be true or false, without quotes")
    if not isinstance(tables, dict) or not tables:
        raise GraphkbError(
            'no topics; each needs a heading like [topics.music], then description = "songs and concerts"'
        )
    if len(tables) > MAX_TOPICS:
        raise GraphkbError(f"{len(tables)} topics, and the limit is {MAX_TOPICS}")
    return TopicSet(name, tuple(_topic(topic, table) for topic, table in tables.items()), text, exhaustive)


def _topic(name: str, table: object) -> Topic:
    if not isinstance(table, dict):
        table = {"categories": table}
    if "exhaustive" in map(str.lower, table):
        raise GraphkbError("exhaustive is said of the whole set; move that line above the first heading")
    keys = ("categories", "description", "examples", "counterexamples", "wikis")
    fields = {one_of(f"key of topic {name}:", key.lower(), keys): value for key, value in table.items()}
    wikis = fields.get("wikis", {})
    if not isinstance(wikis, dict):
        raise GraphkbError(f'wikis of topic {name} must be a table, like wikis.itwiki = ["Musica"]')
    categories = _titles(name, fields.get("categories", []))
    description, examples, counterexamples = (_texts(name, fields.get(key, [])) for key in keys[1:4])
    if not (categories or description or examples):
        raise GraphkbError(f"topic {name} has no description, categories or examples")
    if max(len(examples), len(counterexamples)) > MAX_EXAMPLES:
        raise GraphkbError(f"topic {name} has over {MAX_EXAMPLES} examples; give so many to `train`, as a table")
    if both := set(examples) & set(counterexamples):
        raise GraphkbError(f"topic {name} has {min(both)!r} as an example and as a counterexample")
    anchors = {wiki: _titles(name, titles) for wiki, titles in wikis.items()}
    return Topic(name, categories, description, anchors, examples, counterexamples)


def _texts(topic: str, value: object) -> tuple[str, ...]:
    items: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        raise GraphkbError(f"topic {topic} has {value!r} where a text or a list of texts belongs")
    return tuple(dict.fromkeys(" ".join(item.split()) for item in items if item.strip()))


def _titles(topic: str, value: object) -> tuple[str, ...]:
    """As a wiki spells them: with spaces, and with a capital first letter."""
    titles = (text.removeprefix("Category:").replace("_", " ").strip() for text in _texts(topic, value))
    return tuple(dict.fromkeys(title[:1].upper() + title[1:] for title in titles if title))
