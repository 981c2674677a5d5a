"""How the commands of a study print more than plain rows."""

from graphkb.cli.declared import Call, presents
from graphkb.cli.reading import first_attributes
from graphkb.cli.terminal import say
from graphkb.core.results import Rows

_PLOT = "study.png"


@presents("panel")
def panel(call: Call) -> None:
    rows = call.run()
    moving = "tracked_hours observed_hours home_hours work_hours distance_km places regularity"
    shares = [name for name in rows.columns if name.startswith("topic_")]
    chosen = shares if call.options["topics"] else moving.split()
    call.show(rows, ["user", "period", "posts", *chosen, "watch_count", "listen_count", *first_attributes(call)[:1]])


@presents("compare")
def compare(call: Call) -> None:
    rows = call.run()
    if call.format == "table" and not call.options["interests"]:
        import polars as pl

        # Topics that nobody writes about would fill the screen.
        shown = rows.filter((pl.col("mean") != 0).any().over("measure"))
        call.show(shown, [*rows.columns[:-2], *["checked"] * bool(rows["checked"].sum())], most=len(shown))
        print("\nThe interests that most set each group apart:")
        rows = call.kb.compare(call.options["attribute"], interests=True, pseudonymise=call.options["pseudonymise"])
    call.show(rows)
    call.say_written()


@presents("dictionary")
def dictionary(call: Call) -> None:
    rows = call.run()
    call.show(rows, ["table"] * (call.options["table"] is None) + ["column", "type", "unit", "meaning"], len(rows))


@presents("train")
def train(call: Call) -> None:
    call.show(rows := call.run(), most=len(rows))
    call.say_written()


@presents("sample")
def sample(call: Call) -> None:
    rows, out = call.run(), call.options["out"]
    if out is None or call.format != "table":
        call.show(rows)
    sheet = f"fill in `labels` in {out}" if out else "fill in `labels` on its sheet, which --out FILE writes,"
    name = rows["sample"][0]
    what, explore = ("actions", "explore --activity") if call.options["source"] == "activity" else ("posts", "explore")
    say(f"Drew {len(rows):,} {what} as {name}. Code them in `{explore}`, or {sheet} and give that to `mark --file`.")


@presents("mark")
def mark(call: Call) -> None:
    call.run()
    if call.options["file"] is None:
        say("Done. It takes effect at the next `train`.")


@presents("agreement")
def agreement(call: Call) -> None:
    call.show(call.run(), ["user", "text", "said"] if call.options["disputes"] else None)


@presents("estimate")
def estimate(call: Call) -> None:
    rows, options = call.run(), call.options
    unused = ["period"] * (options["every"] is None) + ["group", *rows.columns[-3:]] * (options["by"] is None)
    call.show(rows, [name for name in rows.columns if name not in unused], most=200)
    call.say_written()


@presents(
    "evaluate topics",
    "evaluate places",
    "evaluate concepts",
    "evaluate recommendations",
    "study topics",
    "study places",
)
def scores(call: Call) -> None:
    """In JSON the further tables are fields of the first row; CSV holds the summary alone."""
    options, command = call.options, call.operation.command
    if "plot" in options:
        options["plot"] = options["plot"] or (None if options["sample"] else _PLOT)
    scores = call.run()
    if scores.summary.columns == ["sheet"]:
        command += " --unknown-audience" * (command.endswith("concepts") and options["unknown_audience"])
        say(f"Wrote {options['out']}. Fill in its last column, then run `{command} {options['out']}`.")
    elif call.format == "json":
        first, *others = scores.summary.to_dicts()
        first |= {name: table.to_dicts() for name, table in scores.details.items()}
        call.show(Rows(list(first), [first, *others]))
    else:
        call.show(scores.summary)
        for name, table in scores.details.items() if call.format == "table" else ():
            print(f"\n{name.capitalize()}:")
            call.show(table)
    if options.get("plot"):
        say(f"Wrote {options['plot']}")
