"""Commands about texts that are not stored as posts."""

import re
from typing import Annotated

from cyclopts import Parameter

from graphkb import KnowledgeBase
from graphkb.cli.app import app, helped_by
from graphkb.cli.options import Columns, File, Format, Kb, LabelOptions, Name, pairs
from graphkb.cli.output import TABLE_ROWS, print_rows
from graphkb.cli.terminal import say
from graphkb.core.results import Rows


def _no_option(_: object, text: str) -> None:
    """A text may start with a dash, but a mistyped option is no text."""
    if re.fullmatch(r"--[\w-]+(=.*)?", text):
        raise ValueError("there is no such option")


@app.command
@helped_by(KnowledgeBase.classify)
def classify(
    *texts: Annotated[str, Parameter(allow_leading_hyphen=True, validator=_no_option)],
    file: str | None = None,
    columns: Columns = None,
    method: str | None = None,
    format: Format = "table",
    labelling: LabelOptions = LabelOptions(),
    kb: Kb,
) -> None:
    labelled = kb.classify(*texts, file=file, columns=pairs(columns), method=method, **vars(labelling))
    if format != "table":
        print_rows(labelled, format)
        return
    shown, none = labelled.head(TABLE_ROWS // 3), {"topic": "(none)", "score": None, "path": None}
    rows = [
        label | {"text": "" if rank else row["text"]}
        for row in shown.to_dicts()
        for rank, label in enumerate(row["topics"] or [none])
    ]
    print_rows(Rows(["text", "topic", "score", "path"], rows), "table")
    if len(shown) < len(labelled):
        say(f"The first {len(shown)} of {len(labelled):,} texts; --format csv or json gives all.")


@app.command
@helped_by(KnowledgeBase.train)
def train(
    labels: str,
    /,
    *,
    save: File = None,
    topics: Name = None,
    model: Name = None,
    columns: Columns = None,
    reset: bool = False,
    format: Format = "table",
    kb: Kb,
) -> None:
    print_rows(kb.train(labels, save=save, topics=topics, model=model, columns=pairs(columns), reset=reset), format)
    if save:
        say(f"Wrote {save}")
