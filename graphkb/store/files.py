"""Every file that graphkb keeps in a home folder. `forget` and backups follow these, and touch no other file."""

from dataclasses import dataclass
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


ID = HomeFile("id")
SETTINGS = HomeFile("graphkb.toml", backed_up=True)
CONNECTION = HomeFile("connection.json")
PUBLISHER = HomeFile("publisher", backed_up=True)
LOCKS = HomeFile("locks")
SERVER = HomeFile("neo4j")
TOPIC_SET = HomeFile("*.toml", "topics", backed_up=True)
TRAINING_SET = HomeFile(
    f"{_hex(16)}.parquet",
    "training",
    personal=True,
    without_people="graphkb.ingest.training:remove_people",
    backed_up=True,
)
CLASSIFIER = HomeFile(f"{_hex(32)}*.npz", "fitted", personal=True, derived=True)
_EMBEDDINGS = f"embeddings-{_hex(16)}.f16"
TOPIC_EMBEDDINGS = HomeFile(_EMBEDDINGS, "fitted", derived=True)
NEWS_EMBEDDINGS = HomeFile(_EMBEDDINGS, "fitted/news", personal=True, derived=True)
LEXICON = HomeFile(f"lexicon-{_hex(16)}", "fitted", derived=True)
# Which articles were embedded tells what people wrote about.
ARTICLE_EMBEDDINGS = HomeFile(_EMBEDDINGS, "fitted/articles", personal=True, derived=True)
WORD_EMBEDDINGS = HomeFile(_EMBEDDINGS, "fitted/words", personal=True, derived=True)
TRAINING_EMBEDDINGS = HomeFile(_EMBEDDINGS, "fitted/examples", personal=True, derived=True)
MAP = HomeFile(f"[0-9]*-l{_hex(9)}.parquet", "maps", backed_up=True)
OUTPUTS = HomeFile("graphkb-outputs.json", personal=True, without_people="graphkb.store.outputs:remove_outputs")
DEMO_INPUT = HomeFile("demo-input", personal=True)
DEMO_STUDY = HomeFile("demo-study", personal=True)
SCRATCH = HomeFile("graphkb-scratch", personal=True)

FIXES = HomeFile("[0-9]*.parquet", "fixes", per_person=True, backed_up=True)
PLACE_IDS = HomeFile("places.json", per_person=True, backed_up=True)
MARKS = HomeFile("marks.parquet", per_person=True, backed_up=True)
# Working these out again takes long.
POST_EMBEDDINGS = HomeFile(_EMBEDDINGS, per_person=True, derived=True, backed_up=True)
POST_INDEX = HomeFile("post-index.parquet", per_person=True, derived=True)
MEAN_EMBEDDING = HomeFile("mean-embedding.npy", per_person=True, derived=True)
DAYS = HomeFile("days.parquet", per_person=True, derived=True)
PROFILE = HomeFile("*.parquet", "profiles", per_person=True, derived=True)

HOME_FILES = tuple(each for each in list(globals().values()) if isinstance(each, HomeFile))
