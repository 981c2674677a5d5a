"""The choices that a home records in `graphkb.toml`."""

import dataclasses
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from graphkb.core.errors import GraphkbError, one_of

TOPIC_METHODS = ("semantic", "thesis")
PLACE_METHODS = ("default", "G", "S", "T", "V", "A", "H", "AH", "AIF")


def _number(default: float, low: float, high: float) -> Any:
    return field(default=default, metadata={"range": (low, high)})


def _choice(*choices: str) -> Any:
    return field(default=choices[0], metadata={"choices": choices})


class _Section:
    def __post_init__(self) -> None:
        for setting in dataclasses.fields(self):  # type: ignore[arg-type]
            value = getattr(self, setting.name)
            if limits := setting.metadata.get("range"):
                if type(value) not in (int, float) or not limits[0] <= value <= limits[1]:
                    raise GraphkbError(f"{setting.name} must be a number from {limits[0]} to {limits[1]}")
                object.__setattr__(self, setting.name, float(value))
            elif not isinstance(value, str):
                raise GraphkbError(f"{setting.name} must be text in quotes")
            elif choices := setting.metadata.get("choices"):
                spellings = {choice.lower(): choice for choice in choices}
                value = one_of(setting.name, spellings.get(value.lower(), value), choices)
                object.__setattr__(self, setting.name, value)


@dataclass(frozen=True)
class TopicSettings(_Section):
    """How posts are labelled."""

    set: str = "thesis20"
    method: str = _choice(*TOPIC_METHODS)
    model: str = "Xenova/all-MiniLM-L6-v2"
    other_languages: str = _choice("read", "skip")
    """Whether a second model reads the posts that an English `model` cannot."""
    enrichment: str = _choice("auto", "none", "append", "merge")
    """`auto` adds words from news that really matches, and leaves the labels as they are without news."""
    cutoff: str = _choice("dynamic", "fixed", "threshold")
    news_days: float = _number(7, 1, 3660)
    news_part: str = _choice("both", "title", "body")


@dataclass(frozen=True)
class PlaceSettings(_Section):
    """How visits and places are found."""

    method: str = _choice(*PLACE_METHODS)
    size_m: float = _number(200, 20, 2000)
    """Visits whose centres are further apart than this are different places."""


@dataclass(frozen=True)
class ConceptSettings(_Section):
    """How names are found in posts."""

    entities: str = _choice("wiki", "neural")


@dataclass(frozen=True)
class ServerSettings(_Section):
    """Neo4j's memory."""

    heap_mb: float = _number(0, 0, 1_000_000)
    """0 sizes it from the machine's memory, as for `page_cache_mb`."""
    page_cache_mb: float = _number(0, 0, 10_000_000)


@dataclass(frozen=True)
class Settings:
    """The content of `graphkb.toml`, with a field for each section."""

    topics: TopicSettings = TopicSettings()
    places: PlaceSettings = PlaceSettings()
    concepts: ConceptSettings = ConceptSettings()
    server: ServerSettings = ServerSettings()

    @classmethod
    def parse(cls, text: str) -> "Settings":
        """Read settings from TOML, and refuse unknown names and values."""
        try:
            document = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise GraphkbError(str(error)) from error
        settings = cls()
        for name, values in document.items():
            section = getattr(settings, one_of("section", name, [each.name for each in dataclasses.fields(cls)]))
            if not isinstance(values, dict):
                raise GraphkbError(f"{name} must be a section, headed [{name}]")
            for key in values:
                one_of(f"[{name}] setting", key, [each.name for each in dataclasses.fields(section)])
            settings = settings.changed(name, values)
        return settings

    def changed(self, section: str, values: Mapping[str, Any]) -> "Settings":
        """A copy with those of `values` that are not None."""
        given = {key: value for key, value in values.items() if value is not None}
        return dataclasses.replace(self, **{section: dataclasses.replace(getattr(self, section), **given)})
