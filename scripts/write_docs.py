"""Write the two reference pages that come from the code: docs/commands.md and docs/catalogue.md."""

import json
from pathlib import Path

from docstring_parser import parse

from graphkb.api.operations import OPERATIONS
from graphkb.cli import main
from graphkb.cli.options import FLAGS
from graphkb.store.columns import declared
from graphkb.store.queries import catalogue

DOCS = Path(__file__).resolve().parents[1] / "docs"
MARK = "<!-- Written by scripts/write_docs.py. -->"

COMMANDS = """# Commands

```console
$ graphkb --home tour profile ada --top 2 --format csv
user,term,weight
ada,music,1.0
ada,science,0.935213
```

Every command takes `--home DIR`, the home folder. Without it, graphkb uses `GRAPHKB_HOME`, or else your data folder.
With `--stored`, tables show [the stored results](server.md#several-commands-at-once), even if those are out of date.
Results go to standard output, and messages and progress bars to standard error. `--format csv` and `--format json` hold
every row, with ISO times. In CSV, a text that a spreadsheet would run as a formula gets an apostrophe before it. A
mistake gives one line and a status other than 0. [From Python](python.md), the commands are methods.
An option has the same name there and [over HTTP](programs.md), with `_` for `-`, unless its row below gives another.

`graphkb --install-completion` makes bash, zsh or fish complete commands and options."""

COLUMNS = """# Columns

```console
$ graphkb --home tour dictionary ties
column    type     unit  meaning
──────────────────────────────────────────────────────────────
user      text           Who wrote
other     text           To whom, or of whom
replies   integer        Public replies to the other's posts
...
```

`graphkb dictionary --format csv` gives this page as a table, with your own topics and attributes. In every table, an
empty cell means that the value is not known. It never means 0. A share is from 0 to 1.

Every command that prints rows takes `--format csv`, `json` or `parquet`, which hold all columns and rows. Send Parquet
to a file, as in `graphkb panel --format parquet > panel.parquet`. It keeps the types below. In the answer to a query,
lists and maps become JSON text.

A column's sensitivity says what [`--pseudonymise`](participants.md#pseudonyms) does with it.

| Sensitivity | With pseudonyms |
|---|---|
| open | It stays |
| person, post, place, trip, device, load, title, word | It becomes a keyed hash |
| network, language | It is hashed, unless it is a known network or a language code |
| labels | Topics and scores stay, the evidence is hashed, and the words go |
| text, exact place, region, owner | It goes |
| as by, as facet | It depends on the kind of term |

Of terms, topics, routines and hours stay. Interests, words, names and the categories that may be local places are
hashed. The rows of examples, mentions, links and positions go."""
CATALOGUE = """# The catalogue

```console
$ graphkb --home tour query topics_above --param title=Jazz
topic  steps  path
─────────────────────────────────────────
music      2  Jazz > Music genres > Music
```

Each query is a file in [`cypher/catalogue`](../cypher/catalogue), and runs unchanged in three ways:

- `graphkb query why_label --param id=ada-1`
- `KnowledgeBase().query("why_label", {"id": "ada-1"})`
- as a form in `graphkb explore`; or in `graphkb browse`, pasted in after `:param id => "ada-1"`

The examples suit the demo. The names in the queries are those of the [graph model](graph-model.md)."""


def command_sections(command, words):
    """Yield the sections for a command and those under it."""
    docstring = parse(command.help)
    operation = OPERATIONS.get(" ".join(words[1:]))
    method = operation and operation.method.__name__
    python = f"In Python this is `{method}`." if method not in (None, words[-1]) else None
    yield "\n\n".join(
        filter(None, [f"## {' '.join(words)}", docstring.short_description, docstring.long_description, python])
    )
    arguments = command.assemble_argument_collection(parse_docstring=True) if command.default_command else []
    if rows := [argument_row(each) for each in arguments if each.parse and each.show and not each.children]:
        yield "\n".join(["| Argument | Meaning |", "|---|---|", *rows])
    for name in sorted(command):
        if not name.startswith("-"):
            yield from command_sections(command[name], [*words, name])


def argument_row(argument):
    """Return an argument's row of the table."""
    default, choices = argument.field_info.default, argument.get_choices()
    said = [" ".join(argument.parameter.help.split())]
    said += (
        [f"One of {', '.join(choices)}."] if choices and not argument.is_flag() and choices[-1] not in said[0] else []
    )
    said += [f"The default is {default}."] if type(default) in (str, int) and "The default" not in said[0] else []
    name = argument.field_info.name
    python = f", in Python `{name}`" if FLAGS.get(name) == argument.name else ""
    negative = f", `--no-{argument.name[2:]}`" if argument.hint == bool | None or default is True else ""
    return f"| `{argument.name}`{negative}{python} | {' '.join(said)} |"


def query_sections(query):
    """Yield the paragraphs for one query."""
    yield f"## [{query.name}](../cypher/catalogue/{query.name}.cypher)\n\n{query.purpose}"
    lines = [
        f"- `${each.name}`: {each.meaning}. {'Default' if each.optional else 'Example'}: `{json.dumps(each.example)}`"
        for each in query.parameters
    ]
    yield "\n".join([*lines, f"- Returns {query.returns}"])


def column_sections():
    """Yield a heading and a table for each table."""
    for table, columns in declared().items():
        yield "## compare --interests" if table == "group_interests" else f"## {table}"
        rows = (
            f"| `{each.name}` | {each.type} | {each.unit} | {each.sensitivity} | {each.meaning} |" for each in columns
        )
        yield "\n".join(["| Column | Type | Unit | Sensitivity | Meaning |", "|---|---|---|---|---|", *rows])


def pages():
    """Return the text of each page by its file's name."""
    queries = [section for query in catalogue().values() for section in query_sections(query)]
    parts = {"commands.md": [COMMANDS, *command_sections(main.app, ["graphkb"])], "catalogue.md": [CATALOGUE, *queries]}
    parts["columns.md"] = [COLUMNS, *column_sections()]
    return {name: "\n\n".join([MARK, *sections]) + "\n" for name, sections in parts.items()}


if __name__ == "__main__":
    for name, text in pages().items():
        (DOCS / name).write_text(text, encoding="utf-8")
