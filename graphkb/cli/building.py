"""Commands that fill a knowledge base: demo, run, load, fetch, train and analyze."""

import dataclasses

from graphkb import KnowledgeBase
from graphkb.cli.arguments import (
    COLUMNS,
    LABELLING,
    PLACE_SIZE,
    ROWS,
    Args,
    Commands,
    Options,
    command,
    positive,
    switch,
    value,
)
from graphkb.cli.output import print_rows
from graphkb.cli.summaries import print_load, print_run
from graphkb.cli.terminal import confirm, say
from graphkb.core.results import Rows
from graphkb.store.home import default_home

LOADING = Options(
    "loading",
    user=value("NAME", "whose the records are"),
    user_from_folder=switch("each folder or zip in PATH is one person; of several PATHs, each is"),
    columns=COLUMNS,
    timezone=value("ZONE", "the zone of times that name none, such as Europe/Rome (default: UTC)"),
    date_order=value("ORDER", "day-first or month-first, where a table's dates do not settle it"),
    since=value("DATE", "store nothing about a person from before this"),
    until=value("DATE", "store nothing about a person from after this"),
    replace_wiki=switch("let a wiki take the place of the one in the home"),
)
ANALYSING = Options(
    "analysing",
    only=value("STAGE", "topics, places, profiles or concepts, with the stages that it needs"),
    refit=switch("fit the topics afresh, and label every post again"),
    scheduler=value("ADDRESS", "a Dask scheduler whose workers do the numeric work"),
    entities=value("HOW", "how names are found: wiki (default) or neural"),
    place_size_m=PLACE_SIZE,
)
CHOOSING = LABELLING.changed(
    method=value(
        "NAME", "for topics, semantic or thesis; for places, default, G, S, T, V, A, H, AH or AIF", action="append"
    )
)
FETCHING = Options(
    "fetching",
    url=value("URL", "a mirror of the dumps, or another SPARQL endpoint"),
    topics=value("SET", "for dbpedia: whose anchors to start from"),
    depth=value("STEPS", "for dbpedia: how far below them to go (default: 2)", type=positive),
    replace_wiki=LOADING["replace_wiki"],
)
TRAINING = Options(
    "training",
    topics=LABELLING["topics"],
    model=LABELLING["model"],
    columns=COLUMNS,
    reset=switch("drop the labelled posts that were given before"),
)


def register(commands: Commands) -> None:
    command(commands, "demo", demo, "build and analyse an invented cohort, in a home of its own").set_defaults(
        own_home=default_home("demo")
    )

    parser = command(commands, "run", run, "load, analyse, and write the profiles and the report")
    parser.add_argument("paths", nargs="+", metavar="PATH", help="files, folders or zips")
    parser.add_argument("--out", metavar="DIR", help="where to write (default: `exports` in the home)")
    for options in (LOADING, ANALYSING, CHOOSING):
        options.add_to(parser)

    parser = command(commands, "load", load, "load files, folders or zips", *ROWS)
    parser.add_argument("paths", nargs="+", metavar="PATH", help="their formats are recognised by content")
    LOADING.add_to(parser)

    parser = command(commands, "fetch", fetch, "download and load a wiki, DBpedia or a news feed", *ROWS)
    parser.add_argument("source", metavar="SOURCE", help="a wiki such as simplewiki, dbpedia, or a feed's address")
    FETCHING.add_to(parser)

    parser = command(commands, "train", train, "fit a topic set to labelled posts", *ROWS)
    parser.add_argument("labels", metavar="LABELS", help="a table with `text`, and `label` or `labels`")
    parser.add_argument("--save", metavar="FILE", help="also write the classifier, for use without a database")
    TRAINING.add_to(parser)

    parser = command(commands, "analyze", analyze, "work out whatever is missing or out of date", *ROWS)
    parser.add_argument("--user", metavar="NAME", help="one person only")
    ANALYSING.add_to(parser)
    CHOOSING.add_to(parser)


def demo(kb: KnowledgeBase, args: Args) -> int:
    return print_run(kb, kb.demo())


def run(kb: KnowledgeBase, args: Args) -> int:
    analysis = ANALYSING.given(args) | CHOOSING.given(args)
    return print_run(kb, kb.run(*args.paths, out=args.out, analysis=analysis, agree=confirm, **LOADING.given(args)))


def load(kb: KnowledgeBase, args: Args) -> int:
    return print_load(kb.load(*args.paths, **LOADING.given(args)), args.format)


def fetch(kb: KnowledgeBase, args: Args) -> int:
    return print_load(kb.fetch(args.source, **FETCHING.given(args)), args.format)


def train(kb: KnowledgeBase, args: Args) -> None:
    print_rows(kb.train(args.labels, **TRAINING.given(args)), args.format)
    if args.save:
        kb.classifier(args.topics, args.model).save(args.save)
        say(f"Wrote {args.save}")


def analyze(kb: KnowledgeBase, args: Args) -> None:
    stages = kb.analyze(user=args.user, **ANALYSING.given(args), **CHOOSING.given(args))
    print_rows(Rows(["stage", "analysed", "current", "seconds"], list(map(dataclasses.asdict, stages))), args.format)
