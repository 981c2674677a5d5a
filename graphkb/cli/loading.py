"""Commands that fill a knowledge base."""

import dataclasses

from graphkb import KnowledgeBase
from graphkb.cli.app import app, helped_by
from graphkb.cli.options import (
    AnalysisOptions,
    Count,
    Format,
    Kb,
    KeyFile,
    LabelOptions,
    LoadOptions,
    Name,
    Several,
    Url,
)
from graphkb.cli.output import print_rows
from graphkb.cli.summaries import print_load, print_previews, print_run
from graphkb.cli.terminal import confirm
from graphkb.core.results import Rows


@app.command
@helped_by(KnowledgeBase.demo)
def demo(*, kb: Kb) -> int:
    return print_run(kb, kb.demo())


@app.command
@helped_by(KnowledgeBase.run)
def run(
    *paths: Several,
    out: str | None = None,
    loading: LoadOptions = LoadOptions(),
    analysing: AnalysisOptions = AnalysisOptions(),
    labelling: LabelOptions = LabelOptions(),
    kb: Kb,
) -> int:
    return print_run(
        kb, kb.run(*paths, out=out, agree=confirm, **loading.keywords(), **vars(analysing), **vars(labelling))
    )


@app.command
@helped_by(KnowledgeBase.load)
def load(
    *paths: Several, dry_run: bool = False, format: Format = "table", loading: LoadOptions = LoadOptions(), kb: Kb
) -> int:
    return (print_previews if dry_run else print_load)(kb.load(*paths, dry_run=dry_run, **loading.keywords()), format)


@app.command
@helped_by(KnowledgeBase.fetch)
def fetch(
    source: str,
    /,
    *,
    url: Url = None,
    topics: Name = None,
    depth: Count = 2,
    region: Name = None,
    replace_wiki: bool = False,
    format: Format = "table",
    kb: Kb,
) -> int:
    report = kb.fetch(source, url=url, topics=topics, depth=depth, region=region, replace_wiki=replace_wiki)
    return print_load(report, format)


@app.command
@helped_by(KnowledgeBase.loads)
def loads(user: str | None = None, /, *, format: Format = "table", pseudonymise: KeyFile = None, kb: Kb) -> None:
    columns = ["load", "time", "path", "format", "kind", "records", "users", "options"]
    print_rows(kb.loads(user, pseudonymise=pseudonymise), format, columns)


@app.command
@helped_by(KnowledgeBase.analyze)
def analyze(
    *,
    user: str | None = None,
    format: Format = "table",
    analysing: AnalysisOptions = AnalysisOptions(),
    labelling: LabelOptions = LabelOptions(),
    kb: Kb,
) -> None:
    stages = kb.analyze(user=user, **vars(analysing), **vars(labelling))
    print_rows(
        Rows(["stage", "analysed", "current", "seconds", "records", "written"], list(map(dataclasses.asdict, stages))),
        format,
    )
