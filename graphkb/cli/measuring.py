"""Commands that score graphkb's answers: evaluate and study."""

from collections.abc import Callable
from functools import partial
from typing import Any

from graphkb import GraphkbError, KnowledgeBase
from graphkb.cli.arguments import (
    LABELLING,
    PLACE_SIZE,
    ROWS,
    TABLES,
    Args,
    Commands,
    Options,
    command,
    positive,
    value,
)
from graphkb.cli.output import print_rows
from graphkb.cli.terminal import say
from graphkb.core.results import Rows, Scores

_EXPERIMENTS = Options(
    "experiments",
    experiments=value("NAME", "only this one; repeatable", flag="--experiment", action="append"),
    topics=LABELLING["topics"],
)
_PLOT = Options("plot", plot=value("FILE", "where to draw the results: .png, .svg or .pdf (default: study.png)"))
_PLACE_METHOD = Options("method", method=value("NAME", "default, G, S, T, V, A, H, AH or AIF"))
_PLACE_SIZE = Options("places", place_size_m=PLACE_SIZE)
_USER = Options("people", user=value("NAME", "one person only"))
_LIMIT = Options("size", limit=value("N", "at most this many posts (default: 300)", type=positive))

# For each command and subject: its summary, what its file holds, the options of scoring, and those of writing a sheet.
_SUBJECTS: dict[str, dict[str, tuple[str, str, list[Options], list[Options]]]] = {
    "evaluate": {
        "topics": ("P@1-3, NDCG, macro-F1 and confusion", "labelled posts, or a graded sheet", [TABLES, LABELLING], []),
        "places": ("precision, recall and F1", "true stays, or a rated sheet", [_PLACE_METHOD, _PLACE_SIZE], []),
        "concepts": ("MAP@15 beside four baselines", "a marked sheet (default: a split in time)", [_USER], [_USER]),
    },
    "study": {
        "topics": (
            "the thesis's eight experiments",
            "labelled posts, or a graded sheet",
            [TABLES, _EXPERIMENTS, _LIMIT, _PLOT],
            [_EXPERIMENTS],
        ),
        "places": ("all methods, with Wilcoxon tests", "true stays, or a rated sheet", [_PLACE_SIZE, _PLOT], []),
    },
}
_SUMMARIES = {"evaluate": "score the results against people's judgements", "study": "run the papers' experiments"}


def register(commands: Commands) -> None:
    for name, subjects in _SUBJECTS.items():
        actions = command(commands, name, None, _SUMMARIES[name]).add_subparsers(metavar="SUBJECT", required=True)
        for subject, (summary, holds, scoring, sampling) in subjects.items():
            parser = command(actions, subject, partial(_measure, name, subject, scoring, sampling), summary, *ROWS)
            parser.add_argument("file", nargs="?", metavar="FILE", help=holds)
            parser.add_argument("--sample", type=positive, metavar="N", help="write a blinded sheet to fill in")
            parser.add_argument("--out", metavar="FILE", default=f"{subject}-sheet.csv", help="default: %(default)s")
            for options in scoring:
                options.add_to(parser)


def _measure(
    name: str, subject: str, scoring: list[Options], sampling: list[Options], kb: KnowledgeBase, args: Args
) -> None:
    def given(groups: list[Options]) -> dict[str, Any]:
        return {option: chosen for group in groups for option, chosen in group.given(args).items()}

    facade = getattr(kb, name)
    if args.sample:
        if args.file or given(scoring) != given(sampling):
            raise GraphkbError("--sample writes a sheet, and takes neither a file nor the options of scoring")
        getattr(facade, f"{subject.removesuffix('s')}_sheet")(args.sample, args.out, **given(sampling))
        say(f"Wrote {args.out}. Fill in its last column, then run `{name} {subject} {args.out}`.")
        return
    if args.file is None and subject != "concepts":
        raise GraphkbError("give a file to score against, or --sample N")
    options = ({"plot": "study.png"} if name == "study" else {}) | given(scoring)
    score: Callable[..., Scores] = getattr(facade, subject)
    _print_scores(score(args.file, **options), args.format)
    if "plot" in options:
        say(f"Wrote {options['plot']}")


def _print_scores(scores: Scores, format: str) -> None:
    """In JSON the further tables are fields of the first row; CSV holds the summary alone."""
    if format == "json":
        first, *others = scores.summary.to_dicts()
        first |= {name: table.to_dicts() for name, table in scores.details.items()}
        print_rows(Rows(list(first), [first, *others]), format)
        return
    print_rows(scores.summary, format)
    for name, table in scores.details.items() if format == "table" else ():
        print(f"\n{name.capitalize()}:")
        print_rows(table, format)
