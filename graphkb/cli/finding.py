"""Commands that find things in the stored posts."""

from graphkb import KnowledgeBase
from graphkb.cli.app import app, helped_by
from graphkb.cli.options import Count, Date, File, Format, Kb, Name, Text
from graphkb.cli.output import print_rows
from graphkb.cli.terminal import say
from graphkb.core.results import Rows

_TABLE_WORDS, _EXAMPLE_CHARS = 5, 90


@app.command
@helped_by(KnowledgeBase.search)
def search(
    text: Text,
    /,
    *,
    user: str | None = None,
    top: Count = 10,
    language: Name = None,
    since: Date = None,
    until: Date = None,
    group: str | None = None,
    reposts: bool = False,
    non_public: bool = False,
    format: Format = "table",
    kb: Kb,
) -> None:
    found = kb.search(
        text,
        user=user,
        top=top,
        language=language,
        since=since,
        until=until,
        group=group,
        reposts=reposts,
        non_public=non_public,
    )
    print_rows(found, format, ["user", "time", "text", "score", "has_words"])


@app.command
@helped_by(KnowledgeBase.discover)
def discover(
    *,
    user: str | None = None,
    top: Count = 10,
    save: File = None,
    choose: list[str] | None = None,
    reposts: bool = False,
    non_public: bool = False,
    unknown_audience: bool = False,
    format: Format = "table",
    kb: Kb,
) -> None:
    clusters = kb.discover(
        user=user,
        top=top,
        save=save,
        choose=choose,
        reposts=reposts,
        non_public=non_public,
        unknown_audience=unknown_audience,
    )
    if format == "table":
        rows = [
            row | {"words": row["words"][:_TABLE_WORDS], "example": row["examples"][0][:_EXAMPLE_CHARS]}
            for row in clusters.to_dicts()
        ]
        print_rows(Rows(["name", "posts", "users", "words", "example"], rows), format)
    else:
        print_rows(clusters, format)
    if save:
        say(f"Wrote {save}. Read and edit it, then run `analyze --topics {save}`.")
