"""The tree of commands, and how `--help` groups them."""

from cyclopts import App, Group, Parameter

from graphkb.api.database import Database
from graphkb.api.evaluation import Evaluation, Study

_SECTIONS = {
    "Start here": "demo run explore profile places",
    "Bring records in": "load fetch loads analyze",
    "Stay current": "serve device follow sync",
    "Interests": "recommend similar concepts search mentions discover classify link",
    "Records and days": "users posts activity fixes visits trips",
    "Put it right": "correct unload forget accept",
    "Run a study": "panel compare ties codebook sample mark marks agreement estimate train dictionary manifest",
    "Hand it on": "card report export publish token mcp",
    "Ask the graph": "query browse db",
    "Measure it": "evaluate study",
}
_PARENTS = {
    "codebook": "Keep further topic sets beside the main one.",
    "correct": "Put places, visits, modes, links and interests right.",
    "device": "Let phones send their positions.",
    "follow": "Keep Mastodon and Bluesky accounts and news feeds current.",
    "token": "Let other programs read over HTTP.",
    "db": Database.__doc__,
    "evaluate": Evaluation.__doc__,
    "study": Study.__doc__,
}
_GROUPS = [(Group(title, sort_key=at), names.split()) for at, (title, names) in enumerate(_SECTIONS.items())]
_OTHER = Group("Help", sort_key=len(_GROUPS))


def _version() -> str:
    from importlib.metadata import version

    return f"graphkb {version('graphkb')}"


app = App(
    name="graphkb",
    help="Interests and places from posts and location history, in Neo4j. Start with `graphkb demo`.",
    version=_version,
    help_format="plaintext",
    result_action="return_value",
    default_parameter=Parameter(negative=(), json_list=False, json_dict=False),
)
app.register_install_completion_command(help="Add completion of commands and options to your shell.", group=_OTHER)
for _flag in ("--help", "--version"):
    app[_flag].group = app.meta[_flag].group = _OTHER


def command_at(words: str) -> App:
    """Return the command that these words name. It is made if it is new."""
    above, _, name = words.rpartition(" ")
    parent = command_at(above) if above else app
    if name not in parent:
        parent.command(new := App(name=name, help=_PARENTS.get(words)))
        if not above:
            new.group, new.sort_key = next((group, names.index(name)) for group, names in _GROUPS if name in names)
    return parent[name]
