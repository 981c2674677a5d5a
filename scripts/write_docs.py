"""Write the two reference pages that come from the code: docs/commands.md and docs/catalogue.md."""

import argparse
import json
from pathlib import Path

from graphkb.cli.main import build_parser
from graphkb.store.queries import catalogue

DOCS = Path(__file__).resolve().parents[1] / "docs"
MARK = "<!-- Written by scripts/write_docs.py. -->"

COMMANDS = """# Commands

Every command takes `--home DIR`, the folder of the knowledge base. Without it, that is `GRAPHKB_HOME`, and else your
data folder. Results go to standard output, and messages and progress bars to standard error. `--format csv` and
`--format json` hold every row, with ISO times. In CSV, a text that a spreadsheet would run as a formula gets an
apostrophe before it. A mistake gives one line and a status other than 0. [From Python](python.md), they are methods."""

CATALOGUE = """# The catalogue

Each query is a file in [`cypher/catalogue`](../cypher/catalogue), and runs unchanged in three ways:

- `graphkb query why_label --param id=ada-1`
- `KnowledgeBase().query("why_label", {"id": "ada-1"})`
- in `graphkb browse`, from the guide, or pasted in after `:param id => "ada-1"`

The examples suit the demo. The names in the queries are those of the [graph model](graph-model.md)."""


def command_sections(parser):
    rows, below = [], []
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            below = action.choices.values()
        elif action.dest not in ("help", "home"):
            value = "" if action.nargs == 0 else action.metavar or ", ".join(action.choices or [action.dest.upper()])
            name = " ".join([*action.option_strings, value]).strip()
            rows.append(f"| `{name}` | {action.help % vars(action)} |")
    yield f"## {parser.prog}\n\n{parser.description}"
    if rows:
        yield "\n".join(["| Argument | Meaning |", "|---|---|", *rows])
    for command in below:
        yield from command_sections(command)


def query_sections(query):
    yield f"## [{query.name}](../cypher/catalogue/{query.name}.cypher)\n\n{query.purpose}"
    lines = [
        f"- `${each.name}`: {each.meaning}. {'Default' if each.optional else 'Example'}: `{json.dumps(each.example)}`"
        for each in query.parameters
    ]
    yield "\n".join([*lines, f"- Returns {query.returns}"])


def pages():
    queries = [section for query in catalogue().values() for section in query_sections(query)]
    parts = {"commands.md": [COMMANDS, *command_sections(build_parser())], "catalogue.md": [CATALOGUE, *queries]}
    return {name: "\n\n".join([MARK, *sections]) + "\n" for name, sections in parts.items()}


if __name__ == "__main__":
    for name, text in pages().items():
        (DOCS / name).write_text(text, encoding="utf-8")
