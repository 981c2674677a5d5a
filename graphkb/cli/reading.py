"""How the commands that read print more than plain rows."""

import json
import re
import sys
import textwrap
from collections.abc import Callable
from itertools import groupby
from operator import itemgetter

from graphkb.cli.declared import Call, presents
from graphkb.cli.driver import import_lean_driver
from graphkb.cli.output import TABLE_ROWS, print_rows
from graphkb.cli.terminal import printable, say
from graphkb.core.hashing import key_of
from graphkb.core.results import Rows
from graphkb.core.types import Row

_SHOWN_ARTICLES, _TABLE_WORDS, _EXAMPLE_CHARS = 3, 5, 90
NO_OPEN = {"no_open": "Only print the addresses."}


def first_attributes(call: Call) -> list[str]:
    """Return as many attributes as a printed table has room for."""
    names: list[str] = call.kb.dictionary(call.operation.table).filter(attribute=True)["column"].head(3).to_list()
    return names


@presents("users")
def users(call: Call) -> None:
    call.show(call.run(), [*call.operation.shown, *first_attributes(call)])


@presents("profile")
def profile(call: Call) -> None:
    rows = call.run()
    if call.format == "table" and "articles" in rows.columns:
        import polars as pl

        gathered = pl.when(kind="category").then(pl.col("articles").list.head(_SHOWN_ARTICLES))
        rows = rows.drop("path").with_columns(gathered, pl.col("first", "last").dt.date())
    call.show(rows)


@presents("concepts")
def concepts(call: Call) -> None:
    rows = call.run()
    if call.format != "table":
        call.show(rows)
        return
    for (number, posts, name), theme in groupby(rows.to_dicts(), key=itemgetter("theme", "posts", "name")):
        print(f"Theme {number}, {posts:,} posts: {printable(name)}")
        for facet, some in groupby(theme, key=lambda row: row["facet"]):
            terms = [" ".join(printable(row["term"]).split()) for row in some]
            for line in terms if facet == "example" else [", ".join(terms)]:
                print(
                    textwrap.fill(line, 110, initial_indent=f"  {facet:<14}", subsequent_indent=" " * 16, max_lines=3)
                )
        print()


@presents("discover")
def discover(call: Call) -> None:
    clusters = call.run()
    if call.format == "table":
        rows = [
            row | {"words": row["words"][:_TABLE_WORDS], "example": row["examples"][0][:_EXAMPLE_CHARS]}
            for row in clusters.to_dicts()
        ]
        clusters = Rows(["name", "posts", "users", "words", "example"], rows)
    call.show(clusters)
    if save := call.options["save"]:
        say(f"Wrote {save}. Read and edit it, then run `analyze --topics {save}`.")


def _print_texts(call: Call, columns: list[str], found: Callable[[Row], list[Row]]) -> None:
    """A table has a row for each thing that was `found` in a text, with these columns."""
    texts = call.run()
    if call.format != "table":
        call.show(texts)
        return
    rows: list[Row] = []
    none = dict.fromkeys(columns) | {columns[0]: "(none)"}
    for shown, row in enumerate(texts.iter_rows(named=True)):
        some = [each | {"text": "" if rank else row["text"]} for rank, each in enumerate(found(row) or [none])]
        if rows and len(rows) + len(some) > TABLE_ROWS:
            say(f"The first {shown} of {len(texts):,} texts; --format csv or json gives all.")
            break
        rows += some
    call.show(Rows(["text", *columns], rows))


@presents("link")
def link(call: Call) -> None:
    _print_texts(
        call,
        ["title", "words", "score"],
        lambda row: [each | {"words": row["text"][each["start"] : each["end"]]} for each in row["links"]],
    )


@presents("classify")
def classify(call: Call) -> None:
    _print_texts(call, ["topic", "score", "words", "path"], itemgetter("topics"))


@presents("query")
def query(call: Call) -> None:
    import_lean_driver()
    query, typed = call.options["query"], call.options["parameters"]
    call.options["parameters"] = call.kb.read_parameters(query, typed) if query and typed else {}
    if query is None or call.options["write"]:
        call.show(call.run())
        return
    with call.kb.stream(query, call.options["parameters"]) as answer:
        print_rows(answer, call.format)


@presents("browse", flags=NO_OPEN)
def browse(call: Call) -> None:
    import webbrowser

    access = call.run()
    print(f"Logged in:   {access.page}")
    print(f"Or by hand:  {access.url}")
    print(f"Password in: {access.password_file}")
    if not call.flags["no_open"] and sys.stdout.isatty():
        webbrowser.open(access.page)


@presents("report")
def report(call: Call) -> None:
    name = "report"
    if (user := call.options["user"]) is not None:
        # Names that a file system would not tell apart get a hash, so that no report overwrites another's.
        plain = re.sub(r"[^\w-]", "_", user)[:60]
        name = f"report-{plain}" if plain == user.lower() else f"report-{plain}-{key_of(user)[:6]}"
    call.options["out"] = call.options["out"] or call.kb.home / "exports" / f"{name}.html"
    call.run()
    print(call.options["out"])


@presents("export")
def export(call: Call) -> None:
    document = call.run()
    if not call.options["out"]:
        call.show(document)
    call.say_written()


@presents("manifest")
def manifest(call: Call) -> None:
    print(json.dumps(call.run(), indent=2))
