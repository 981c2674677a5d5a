"""Every file that graphkb keeps in a home folder. `forget` and backups follow these, and touch no other file."""

from dataclasses import dataclass, replace
from fnmatch import fnmatchcase


def _hex(digits: int) -> str:
    return "[0-9a-f]" * digits


PERSON_FOLDER = f"users/{_hex(24)}"


@dataclass(frozen=True)
class HomeFile:
    """One kind of file or folder."""

    name: str
    """A glob pattern, narrow enough that no file of the user's own fits it."""
    folder: str = ""
    per_person: bool = False
    """Whether `folder` lies in a person's own folder, which goes whole when they are forgotten."""
    personal: bool = False
    """Whether it holds something about several people. `forget` deletes it, or else calls `without_people`."""
    without_people: str | None = None
    """The function that takes people out of a personal file which cannot be made again."""
    made_from: str = ""
    """The kinds of record that it tells of. When a person loses some, it is deleted, or else `confine` is called."""
    confine: str | None = None
    """The function that takes out of it whatever rests on records that some users no longer have."""
    derived: bool = False
    """Whether it can be worked out again."""
    backed_up: bool = False

    @property
    def pattern(self) -> str:
        """The glob pattern from the home folder down."""
        return "/".join(filter(None, [PERSON_FOLDER if self.per_person else "", self.folder, self.name]))

    def matches(self, path: str) -> bool:
        """Say whether a path from the home folder down is one of these. None that leaves the folder is."""
        parts, patterns = path.split("/"), self.pattern.split("/")
        return len(parts) == len(patterns) and not {"\\", ":"} & set(path) and all(map(fnmatchcase, parts, patterns))


_TEXTS = "posts activity"
ID = HomeFile("id")
SETTINGS = HomeFile("graphkb.toml", backed_up=True)
CONNECTION = HomeFile("connection.json")
PUBLISHER = HomeFile("publisher", backed_up=True)
LOCKS = HomeFile("locks")
SERVER = HomeFile("neo4j")
SAID = HomeFile(_hex(32), "graphkb-said")
"""An empty file for each message that is said only once."""
TOPIC_SET = HomeFile("*.toml", "topics", backed_up=True)
CODEBOOK = replace(TOPIC_SET, folder="codebooks")
FORGOTTEN = HomeFile("forgotten.json", backed_up=True)
TRAINING_SET = HomeFile(
    f"{_hex(16)}.parquet",
    "training",
    personal=True,
    without_people="graphkb.ingest.training:remove_people",
    made_from=_TEXTS,
    confine="graphkb.ingest.training:confine",
    backed_up=True,
)
CLASSIFIER = HomeFile(f"{_hex(32)}.npz", "fitted", personal=True, derived=True)
TRAINED_CLASSIFIER = HomeFile(f"{_hex(32)}-*.npz", "fitted", personal=True, made_from=_TEXTS, derived=True)
_EMBEDDINGS = f"embeddings-{_hex(16)}.f16"
TOPIC_EMBEDDINGS = HomeFile(_EMBEDDINGS, "fitted", derived=True)
LEXICON = HomeFile(f"lexicon-{_hex(16)}", "fitted", derived=True)
# Which news, articles and words were embedded tells what people wrote about.
NEWS_EMBEDDINGS = HomeFile(_EMBEDDINGS, "fitted/news", personal=True, made_from=_TEXTS, derived=True)
ARTICLE_EMBEDDINGS = replace(NEWS_EMBEDDINGS, folder="fitted/articles")
WORD_EMBEDDINGS = replace(NEWS_EMBEDDINGS, folder="fitted/words")
TRAINING_EMBEDDINGS = replace(NEWS_EMBEDDINGS, folder="fitted/examples")
EVERY_NEWS_ITEM = HomeFile(_EMBEDDINGS, "fitted/recommending", personal=True, derived=True)
"""A table of someone's texts may have been loaded as news by mistake."""
TOKENS = HomeFile("graphkb-tokens.json", personal=True, without_people="graphkb.store.tokens:remove_people")
MAP = HomeFile(f"[0-9]*-l{_hex(9)}.parquet", "maps", backed_up=True)
_PLACED = "fixes checkins"
OUTPUTS = HomeFile(
    "graphkb-outputs.json",
    personal=True,
    without_people="graphkb.store.outputs:remove_outputs",
    made_from=f"{_TEXTS} legs {_PLACED}",
    confine="graphkb.store.outputs:remove_outputs",
)
DEMO_INPUT = HomeFile("demo-input", personal=True)
DEMO_STUDY = HomeFile("demo-study", personal=True)
SCRATCH = HomeFile("graphkb-scratch", personal=True)
SPOOL = HomeFile("graphkb-spool.sqlite")
"""It knows loads and no names. An erasure takes their rows out first."""

FIXES = HomeFile("[0-9]*.parquet", "fixes", per_person=True, backed_up=True)
ACTIVITY = HomeFile("activity.parquet", per_person=True, backed_up=True)
PLACE_IDS = HomeFile(
    "places.json",
    per_person=True,
    made_from=_PLACED,
    confine="graphkb.ingest.leftovers:confine_place_ids",
    backed_up=True,
)
MARKS = HomeFile(
    "marks.parquet", per_person=True, made_from=_TEXTS, confine="graphkb.ingest.marks:confine", backed_up=True
)
SAMPLES = replace(MARKS, name="samples.parquet", confine="graphkb.ingest.marks:confine_samples")
# Working these out again takes long.
POST_EMBEDDINGS = HomeFile(
    _EMBEDDINGS,
    per_person=True,
    made_from=_TEXTS,
    confine="graphkb.ingest.leftovers:confine_embeddings",
    derived=True,
    backed_up=True,
)
FACTS = HomeFile(
    "facts.parquet", per_person=True, made_from="posts", confine="graphkb.store.facts:confine", derived=True
)
ITEMS = HomeFile("items.parquet", per_person=True, made_from="activity", derived=True)
ACTIONS = HomeFile("actions.parquet", per_person=True, made_from=f"activity {_PLACED}", derived=True)
THEMES = HomeFile("themes.parquet", per_person=True, made_from=f"posts {_PLACED}", derived=True)
MEAN_EMBEDDING = HomeFile("mean-embedding.npy", per_person=True, made_from="posts", derived=True)
CLOSED_VISITS = HomeFile("closed-visits.parquet", per_person=True, made_from=_PLACED, derived=True)
CLOSED_TRIPS = HomeFile("closed-trips.parquet", per_person=True, made_from=f"legs {_PLACED}", derived=True)
DAYS = HomeFile("days.parquet", per_person=True, made_from=f"{_TEXTS} legs {_PLACED}", derived=True)
PROFILE = HomeFile("*.parquet", "profiles", per_person=True, made_from=f"{_TEXTS} {_PLACED}", derived=True)

HOME_FILES = tuple(each for each in list(globals().values()) if isinstance(each, HomeFile))
