"""Commands that lead from a codebook to estimates."""

from typing import Annotated, Literal

from cyclopts import App, Parameter

from graphkb import KnowledgeBase
from graphkb.cli.app import app, helped_by
from graphkb.cli.options import Count, Every, File, Format, Kb, Name
from graphkb.cli.output import print_rows
from graphkb.cli.terminal import say

Source = Annotated[Literal["posts", "activity"], Parameter(name="--from")]
codebook = app.command(App(name="codebook", help="Keep further topic sets beside the main one."))


@codebook.command(name="add")
@helped_by(KnowledgeBase.add_codebook)
def add_codebook(file: str, /, *, kb: Kb) -> None:
    name = kb.add_codebook(file)
    say(f"Stored {name}. `--topics {name}` chooses it, and posts are labelled with it when that is next needed.")


@codebook.command(name="list")
@helped_by(KnowledgeBase.codebooks)
def codebooks(*, format: Format = "table", kb: Kb) -> None:
    print_rows(kb.codebooks(), format)


@codebook.command(name="remove")
@helped_by(KnowledgeBase.remove_codebook)
def remove_codebook(name: str, /, *, kb: Kb) -> None:
    kb.remove_codebook(name)
    say(f"Removed {name}. Its marks and samples stay, and hold again if you add it again.")


@app.command
@helped_by(KnowledgeBase.sample)
def sample(
    *,
    size: Count,
    purpose: Annotated[Literal["check", "training"], Parameter(name="--for")],
    topics: Name = None,
    by: Name = None,
    seed: int = 0,
    out: File = None,
    source: Source = "posts",
    unknown_audience: bool = False,
    format: Format = "table",
    kb: Kb,
) -> None:
    rows = kb.sample(
        size=size,
        purpose=purpose,
        topics=topics,
        by=by,
        seed=seed,
        out=out,
        source=source,
        unknown_audience=unknown_audience,
    )
    if out is None or format != "table":
        print_rows(rows, format)
    sheet = f"fill in `labels` in {out}" if out else "fill in `labels` on its sheet, which --out FILE writes,"
    name = rows["sample"][0]
    what, explore = ("actions", "explore --activity") if source == "activity" else ("posts", "explore")
    say(f"Drew {len(rows):,} {what} as {name}. Code them in `{explore}`, or {sheet} and give that to `mark --file`.")


@app.command
@helped_by(KnowledgeBase.mark)
def mark(
    post: str | None = None,
    verdict: str | None = None,
    topic: str | None = None,
    /,
    *,
    file: File = None,
    topics: Name = None,
    coder: Name = None,
    kb: Kb,
) -> None:
    kb.mark(post, verdict, topic, file=file, topics=topics, coder=coder)
    if file is None:
        say("Done. It takes effect at the next `train`.")


@app.command
@helped_by(KnowledgeBase.marks)
def marks(user: str | None = None, /, *, topics: Name = None, format: Format = "table", kb: Kb) -> None:
    print_rows(kb.marks(user, topics=topics), format, ["post", "user", "time", "text", "topic", "verdict", "coder"])


@app.command
@helped_by(KnowledgeBase.agreement)
def agreement(
    *,
    topics: Name = None,
    coders: Annotated[list[str] | None, Parameter(name="--coder", metavar="NAME")] = None,
    disputes: bool = False,
    unknown_audience: bool = False,
    activity: bool = False,
    format: Format = "table",
    kb: Kb,
) -> None:
    rows = kb.agreement(
        topics=topics, coders=coders, disputes=disputes, unknown_audience=unknown_audience, activity=activity
    )
    print_rows(rows, format, ["user", "text", "said"] if disputes else None)


@app.command
@helped_by(KnowledgeBase.estimate)
def estimate(
    *,
    topics: Name = None,
    by: Name = None,
    every: Every | None = None,
    plot: File = None,
    source: Source = "posts",
    format: Format = "table",
    kb: Kb,
) -> None:
    rows = kb.estimate(topics=topics, by=by, every=every, plot=plot, source=source)
    unused = ["period"] * (every is None) + ["group", *rows.columns[-3:]] * (by is None)
    print_rows(rows, format, [name for name in rows.columns if name not in unused], most=200)
    if plot:
        say(f"Wrote {plot}")
