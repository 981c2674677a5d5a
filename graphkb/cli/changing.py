"""What the commands that change a home ask and say."""

from dataclasses import asdict, fields

from graphkb import GraphkbError
from graphkb.cli.declared import Call, presents
from graphkb.cli.summaries import print_load, print_previews, print_run
from graphkb.cli.terminal import confirm, printable, say
from graphkb.core.progress import counted, some_of
from graphkb.core.results import Rows, StageReport


@presents("demo", "run")
def run(call: Call) -> int:
    return print_run(call.kb, call.run())


@presents("load", "fetch")
def load(call: Call) -> int:
    return (print_previews if call.options.get("dry_run") else print_load)(call.run(), call.format)


@presents("analyze")
def analyze(call: Call) -> None:
    call.show(Rows([field.name for field in fields(StageReport)], list(map(asdict, call.run()))))


@presents("users attributes")
def set_attributes(call: Call) -> None:
    report = call.run()
    if report.unmatched:
        say(
            f"Kept the rows of {counted(len(report.unmatched), 'person', 'people')} with no record yet, for when their "
            f"files are loaded: {some_of(report.unmatched)}. `users awaited` lists them."
        )
    if report.deleted:
        say(f"Deleted {counted(sum(report.deleted.values()), 'record')} of {some_of(sorted(report.deleted))}.")
    if report.users:
        say(f"Set {some_of(report.attributes)} for {counted(len(report.users), 'person', 'people')}.")


@presents("unload")
def unload(call: Call) -> None:
    say(f"Removed {counted(call.run(), 'record')}. Those that another load also brought stay.")


@presents("forget", flags={"yes": "Do not ask."})
def forget(call: Call) -> None:
    if not (call.flags["yes"] or confirm(f"Erase {', '.join(call.options['users'])} from {call.kb.home} for good?")):
        raise GraphkbError("nothing was erased; confirm at a terminal, or add --yes")
    call.run()
    say("Erased. Copies outside the home folder, such as your original files, backups and exports, are not touched.")
    say("`analyze` works out the others' results again, and `publish` removes what was published.")


@presents("accept")
def accept(call: Call) -> None:
    say(f"Accepted {some_of(call.run())}.")


@presents("db stop")
def stop(call: Call) -> None:
    say("Neo4j has stopped." if call.run() else "This home folder's own Neo4j was not running.")


@presents("db start", "db status", "db connect")
def status(call: Call) -> None:
    status = asdict(call.run())
    if call.format != "table":
        call.show(Rows(list(status), [status]))
        return
    for name, value in {"state": "running" if status.pop("running") else "stopped", **status}.items():
        if value is not None:
            print(printable(f"{name.replace('_', ' '):<14}{value}"))


@presents("device add", "device renew")
def device(call: Call) -> None:
    import segno

    rows = call.run()
    if call.format == "table":
        (row,) = rows.rows
        for name in ("device", "user", "app", "path", "url", "link"):
            print(printable(f"{name:<8}{row[name]}"))
        segno.make(row["link"], error="l").terminal(compact=True, border=2)
        print("\n".join(row["steps"]))
    else:
        call.show(rows)
    say("The path is this phone's secret, and is shown only now. `graphkb serve` takes its fixes.")
    if not call.options["url"]:
        say("No phone can reach 127.0.0.1. For a real one, give the inbox's public address with --url.")


@presents("sync")
def sync(call: Call) -> int:
    call.show(rows := call.run())
    return int(rows["error"].count() > 0)
