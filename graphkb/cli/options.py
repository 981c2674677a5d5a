"""Options that several commands share. Each has the name and the default of its method's argument."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from cyclopts import Parameter, validators

from graphkb import KnowledgeBase
from graphkb.cli.app import helped_by


def pairs(given: Sequence[str] | None) -> dict[str, str]:
    """Return repeated NAME=VALUE options as a dictionary."""
    parts = [each.partition("=") for each in given or ()]
    if bare := [name for name, equals, _ in parts if not equals]:
        raise ValueError(f"it takes NAME=VALUE, not {bare[0]!r}")
    return {name.strip(): value for name, _, value in parts}


def _no_option(_: object, text: str) -> None:
    """A text may start with a dash, but a mistyped option is no text."""
    if re.fullmatch(r"--[\w-]+(=.*)?", text):
        raise ValueError("there is no such option")


def _to_a_file(_: object, format: str) -> None:
    if format == "parquet" and sys.stdout.isatty():
        raise ValueError("Parquet is not text; send it to a file, as in --format parquet > rows.parquet")


Text = Annotated[str, Parameter(allow_leading_hyphen=True, validator=_no_option)]
Kb = Annotated[KnowledgeBase, Parameter(parse=False)]
Pairs = Annotated[list[str] | None, Parameter(validator=lambda _, given: pairs(given), metavar="NAME=VALUE")]
Columns = Annotated[Pairs, Parameter(name="--column")]
Several = Annotated[str, Parameter(required=True)]
Date = Annotated[str | None, Parameter(metavar="DATE")]
Time = Annotated[str | None, Parameter(metavar="TIME")]
File = Annotated[str | None, Parameter(metavar="FILE")]
KeyFile = Annotated[str | None, Parameter(metavar="KEYFILE")]
Name = Annotated[str | None, Parameter(metavar="NAME")]
Url = Annotated[str | None, Parameter(metavar="URL")]
Every = Literal["day", "week", "month", "quarter", "year"]
Count = Annotated[int, Parameter(validator=validators.Number(gte=1, lt=10**9))]
PlaceSize = Annotated[float | None, Parameter(name="--place-size")]
_PRINTED = Parameter(help="How the rows are printed.", validator=_to_a_file)
Format = Annotated[Literal["table", "csv", "json", "parquet"], _PRINTED]
MapFormat = Annotated[Literal["table", "csv", "json", "parquet", "geojson", "trackintel"], _PRINTED]
NetworkFormat = Annotated[Literal["table", "csv", "json", "parquet", "graphml"], _PRINTED]
Attributes = Annotated[list[str] | None, Parameter(name="--attribute", metavar="NAME")]
Yes = Annotated[bool, Parameter(help="Do not ask.")]


@Parameter(name="*", group="Loading")
@helped_by(KnowledgeBase.load)
@dataclass(frozen=True)
class LoadOptions:
    user: str | None = None
    user_from_folder: bool = False
    columns: Columns = None
    timezone: Name = None
    date_order: Name = None
    encoding: Name = None
    since: Date = None
    until: Date = None
    replace_wiki: bool = False
    news: bool = False
    readmit: bool = False
    activity: bool = False
    profile: str | None = None
    descriptions: bool = False

    def keywords(self) -> dict[str, Any]:
        """Return the options as the keyword arguments of `load`."""
        return vars(self) | {"columns": pairs(self.columns)}


@Parameter(name="*", group="Labelling")
@helped_by(KnowledgeBase.analyze)
@dataclass(frozen=True)
class LabelOptions:
    topics: Name = None
    model: Name = None
    enrichment: Name = None
    cutoff: Name = None
    news_days: float | None = None
    news_part: Name = None


@Parameter(name="*", group="Analysing")
@helped_by(KnowledgeBase.analyze)
@dataclass(frozen=True)
class AnalysisOptions:
    only: Name = None
    refit: bool = False
    scheduler: Url = None
    entities: Name = None
    place_size_m: PlaceSize = None
    method: list[str] | None = None


@Parameter(name="*", group="Which posts count")
@helped_by(KnowledgeBase.profile)
@dataclass(frozen=True)
class PostOptions:
    since: Date = None
    until: Date = None
    half_life_days: Annotated[float | None, Parameter(name="--half-life")] = None
    at: str | None = None
    hours: str | None = None
    source: Annotated[Literal["posts", "activity", "all"] | None, Parameter(name="--from")] = None
    reposts: bool = False
    non_public: bool = False


@Parameter(name="*", group="What is shown")
@helped_by(KnowledgeBase.export)
@dataclass(frozen=True)
class ShownOptions:
    base: Url = None
    since: Date = None
    until: Date = None
    half_life_days: Annotated[float | None, Parameter(name="--half-life")] = None
    local_interests: bool = False
    exact_places: bool = False
    post_text: bool = False
    unknown_audience: bool = False
    attributes: Attributes = None
    pseudonymise: KeyFile = None
