"""Commands that score graphkb's answers."""

from typing import Annotated

from cyclopts import App, Parameter

from graphkb.api.evaluation import Evaluation, Study
from graphkb.cli.app import app, helped_by
from graphkb.cli.options import Columns, Count, File, Format, Kb, LabelOptions, Name, PlaceSize, Url, pairs
from graphkb.cli.output import print_rows
from graphkb.cli.terminal import say
from graphkb.core.results import Rows, Scores

_PLOT = "study.png"

evaluate = app.command(App(name="evaluate", help=Evaluation.__doc__))
study = app.command(App(name="study", help=Study.__doc__))


@evaluate.command(name="topics")
@helped_by(Evaluation.topics)
def evaluate_topics(
    file: str | None = None,
    /,
    *,
    sample: Count | None = None,
    out: str = "topics-sheet.csv",
    unknown_audience: bool = False,
    columns: Columns = None,
    method: Annotated[str | None, Parameter(help="semantic or thesis. The default is the one in graphkb.toml.")] = None,
    format: Format = "table",
    labelling: LabelOptions = LabelOptions(),
    kb: Kb,
) -> None:
    scores = kb.evaluate.topics(
        file,
        pairs(columns),
        sample=sample,
        out=out,
        unknown_audience=unknown_audience,
        method=method,
        **vars(labelling),
    )
    _show(scores, format, "evaluate topics")


@evaluate.command(name="places")
@helped_by(Evaluation.places)
def evaluate_places(
    file: str | None = None,
    /,
    *,
    sample: Count | None = None,
    out: str = "places-sheet.csv",
    method: str | None = None,
    place_size_m: PlaceSize = None,
    format: Format = "table",
    kb: Kb,
) -> None:
    _show(kb.evaluate.places(file, method, place_size_m, sample=sample, out=out), format, "evaluate places")


@evaluate.command(name="concepts")
@helped_by(Evaluation.concepts)
def evaluate_concepts(
    file: str | None = None,
    /,
    *,
    sample: Count | None = None,
    out: str = "concepts-sheet.csv",
    unknown_audience: bool = False,
    user: str | None = None,
    format: Format = "table",
    kb: Kb,
) -> None:
    scores = kb.evaluate.concepts(file, user, sample=sample, out=out, unknown_audience=unknown_audience)
    _show(scores, format, "evaluate concepts" + " --unknown-audience" * unknown_audience)


@study.command(name="topics")
@helped_by(Study.topics)
def study_topics(
    file: str | None = None,
    /,
    *,
    sample: Count | None = None,
    out: str = "topics-sheet.csv",
    unknown_audience: bool = False,
    columns: Columns = None,
    experiments: Annotated[list[str] | None, Parameter(name="--experiment")] = None,
    topics: Name = None,
    enrich_from: Url = None,
    limit: Count = 300,
    plot: File = None,
    format: Format = "table",
    kb: Kb,
) -> None:
    plot = plot or (None if sample else _PLOT)
    scores = kb.study.topics(
        file,
        plot,
        experiments,
        limit,
        pairs(columns),
        sample=sample,
        out=out,
        unknown_audience=unknown_audience,
        topics=topics,
        enrich_from=enrich_from,
    )
    _show(scores, format, "study topics", plot)


@study.command(name="places")
@helped_by(Study.places)
def study_places(
    file: str | None = None,
    /,
    *,
    sample: Count | None = None,
    out: str = "places-sheet.csv",
    place_size_m: PlaceSize = None,
    plot: File = None,
    format: Format = "table",
    kb: Kb,
) -> None:
    plot = plot or (None if sample else _PLOT)
    _show(kb.study.places(file, plot, place_size_m, sample=sample, out=out), format, "study places", plot)


def _show(scores: Scores, format: str, command: str, plot: File = None) -> None:
    """In JSON the further tables are fields of the first row; CSV holds the summary alone."""
    if scores.summary.columns == ["sheet"]:
        sheet = scores.summary.item()
        say(f"Wrote {sheet}. Fill in its last column, then run `{command} {sheet}`.")
    elif format == "json":
        first, *others = scores.summary.to_dicts()
        first |= {name: table.to_dicts() for name, table in scores.details.items()}
        print_rows(Rows(list(first), [first, *others]), format)
    else:
        print_rows(scores.summary, format)
        for name, table in scores.details.items() if format == "table" else ():
            print(f"\n{name.capitalize()}:")
            print_rows(table, format)
    if plot:
        say(f"Wrote {plot}")
