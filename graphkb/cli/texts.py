"""Commands about texts that are not stored as posts."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from graphkb import KnowledgeBase
from graphkb.cli.app import app, helped_by
from graphkb.cli.options import Columns, Count, File, Format, Kb, LabelOptions, Name, Text, Url, pairs
from graphkb.cli.output import TABLE_ROWS, print_rows
from graphkb.cli.terminal import say
from graphkb.core.results import Rows
from graphkb.core.types import Row

if TYPE_CHECKING:
    import polars as pl


def _print_texts(texts: "pl.DataFrame", format: str, columns: list[str], found: Callable[[Row], list[Row]]) -> None:
    """A table has a row for each thing that was `found` in a text, with these columns."""
    if format != "table":
        print_rows(texts, format)
        return
    rows: list[Row] = []
    none = dict.fromkeys(columns) | {columns[0]: "(none)"}
    for shown, row in enumerate(texts.iter_rows(named=True)):
        some = [each | {"text": "" if rank else row["text"]} for rank, each in enumerate(found(row) or [none])]
        if rows and len(rows) + len(some) > TABLE_ROWS:
            say(f"The first {shown} of {len(texts):,} texts; --format csv or json gives all.")
            break
        rows += some
    print_rows(Rows(["text", *columns], rows), "table")


@app.command
@helped_by(KnowledgeBase.link)
def link(*texts: Text, file: str | None = None, columns: Columns = None, format: Format = "table", kb: Kb) -> None:
    _print_texts(
        kb.link(*texts, file=file, columns=pairs(columns)),
        format,
        ["title", "words", "score"],
        lambda row: [each | {"words": row["text"][each["start"] : each["end"]]} for each in row["links"]],
    )


@app.command
@helped_by(KnowledgeBase.classify)
def classify(
    *texts: Text,
    file: str | None = None,
    columns: Columns = None,
    method: str | None = None,
    enrich_from: Url = None,
    format: Format = "table",
    labelling: LabelOptions = LabelOptions(),
    kb: Kb,
) -> None:
    labelled = kb.classify(
        *texts, file=file, columns=pairs(columns), method=method, enrich_from=enrich_from, **vars(labelling)
    )
    _print_texts(labelled, format, ["topic", "score", "words", "path"], lambda row: row["topics"])


@app.command
@helped_by(KnowledgeBase.train)
def train(
    labels: str | None = None,
    /,
    *,
    save: File = None,
    topics: Name = None,
    model: Name = None,
    columns: Columns = None,
    reset: bool = False,
    teacher: Url = None,
    teacher_model: Name = None,
    size: Count | None = None,
    remote_teacher: bool = False,
    unknown_audience: bool = False,
    format: Format = "table",
    kb: Kb,
) -> None:
    rows = kb.train(
        labels,
        save=save,
        topics=topics,
        model=model,
        columns=pairs(columns),
        reset=reset,
        teacher=teacher,
        teacher_model=teacher_model,
        size=size,
        remote_teacher=remote_teacher,
        unknown_audience=unknown_audience,
    )
    print_rows(rows, format, most=len(rows))
    if save:
        say(f"Wrote {save}")
