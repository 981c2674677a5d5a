"""The demo's input, written as the ordinary files that `load` reads."""

import tomllib
from importlib import resources
from pathlib import Path

import numpy as np
import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.paths import write_text
from graphkb.core.types import Row
from graphkb.demo.activity import activity_of
from graphkb.demo.cohort import Life, converse
from graphkb.demo.texts import Texts
from graphkb.demo.town import Town, map_of
from graphkb.demo.tracks import Logger, record
from graphkb.store.files import DEMO_INPUT, DEMO_STUDY
from graphkb.store.home import Home
from graphkb.store.store import Store

PARTICIPANTS, CODEBOOK = "participants.csv", "tone.toml"


def write_demo(store: Store) -> Path:
    """Write the demo's files into the home, which must hold nothing else, and return their folder."""
    home = store.home
    if home.exists and not home.files(DEMO_INPUT) and store.graph.read("store/home/state")[0]["nodes"] > 1:
        raise GraphkbError(f"{home.path} holds other data; the demo needs a home of its own")
    folder, wiki = home.folder(DEMO_INPUT.name), home.folder(f"{DEMO_INPUT.name}/demowiki")
    world, random = _read("world"), np.random.default_rng(0)
    texts = Texts(_read("posts"), random)
    towns = {name: Town((city["lat"], city["lon"]), world["streets"], random) for name, city in world["cities"].items()}
    write_text(folder / "streets.osm", map_of(list(towns.values())))

    lives, tracks = [], []
    for seed, (name, person) in enumerate(world["people"].items()):
        life = Life(name, person, world, towns[person["city"]], texts, np.random.default_rng(seed))
        life.live()
        lives.append(life)
        logger = Logger(
            person["logger"], silent_indoors=person.get("silent_indoors", False), jump_share=0.001, moving_s=20
        )
        tracks.append(record(life.stops, logger, life.random).select(pl.lit(name).alias("user"), pl.all()))
    converse(lives, np.random.default_rng(0))
    _write_study(home, lives, tracks)
    write_text(folder / "fixes.csv", pl.concat(tracks).write_csv(datetime_format="%Y-%m-%dT%H:%M:%SZ"))
    write_text(folder / "posts.jsonl", _posts(lives).write_ndjson())
    write_text(folder / "checkins.csv", pl.DataFrame([each for life in lives for each in life.checkins]).write_csv())
    actions = [row for seed, life in enumerate(lives) for row in activity_of(life, np.random.default_rng(seed))]
    write_text(folder / "activity.csv", pl.DataFrame(actions).write_csv())

    news = pl.DataFrame(_read("news")["items"], ["time", "title", "text"], orient="row").sort("time", "title")
    write_text(folder / "news.csv", news.with_columns(outlet=pl.lit("The Invented Courier")).write_csv())
    articles = [
        {"title": title, "text": text, "categories": categories}
        for title, (text, *categories) in world["articles"].items()
    ]
    write_text(wiki / "articles.jsonl", pl.DataFrame(articles).write_ndjson())
    links = (f"{child}\t{parent}\n" for child, parents in world["categories"].items() for parent in parents)
    write_text(wiki / "categories.tsv", "".join(links))
    aliases = (
        f"{name}\t{title}\t{count}\n" for title, names in world["aliases"].items() for name, count in names.items()
    )
    write_text(wiki / "aliases.tsv", "".join(aliases))
    return folder


def _read(name: str) -> Row:
    return tomllib.loads(resources.files("graphkb.demo").joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def _write_study(home: Home, lives: list[Life], tracks: list[pl.DataFrame]) -> None:
    """The same people as a study would get them: donations from each, its participants and a codebook."""
    for life, track in zip(lives, tracks, strict=True):
        own = home.folder(f"{DEMO_STUDY.name}/donations/{life.name}")
        write_text(own / "locations.csv", track.drop("user").write_csv(datetime_format="%Y-%m-%dT%H:%M:%SZ"))
        write_text(own / "posts.jsonl", _posts([life]).drop("user").write_ndjson())
    people = [{"user": life.name, "arm": life.person["arm"], "age": life.person["age"]} for life in lives]
    write_text(home.file(DEMO_STUDY) / PARTICIPANTS, pl.DataFrame(people).write_csv())
    write_text(home.file(DEMO_STUDY) / CODEBOOK, resources.files("graphkb.demo").joinpath(CODEBOOK).read_text("utf-8"))


def _posts(lives: list[Life]) -> pl.DataFrame:
    return pl.DataFrame([post for life in lives for post in life.posts], infer_schema_length=None)
