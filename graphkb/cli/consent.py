"""Commands that decide what may be kept."""

from typing import Annotated

from cyclopts import Parameter

from graphkb import GraphkbError, KnowledgeBase
from graphkb.cli import people
from graphkb.cli.app import app, helped_by
from graphkb.cli.options import Columns, Format, Kb, Name, Several, Yes, pairs
from graphkb.cli.output import print_rows
from graphkb.cli.terminal import confirm, say
from graphkb.core.progress import counted, some_of


@people.users.command(name="attributes")
@helped_by(KnowledgeBase.set_attributes)
def set_attributes(
    file: str,
    /,
    *,
    columns: Columns = None,
    timezone: Name = None,
    date_order: Name = None,
    erase: Annotated[bool | None, Parameter(negative="--no-erase")] = None,
    drop_additions: bool = False,
    readmit: bool = False,
    yes: Yes = False,
    kb: Kb,
) -> None:
    report = kb.set_attributes(
        file,
        columns=pairs(columns),
        timezone=timezone,
        date_order=date_order,
        erase=erase,
        drop_additions=drop_additions,
        readmit=readmit,
        agree=lambda question: yes or confirm(question),
    )
    if report.unmatched:
        say(
            f"Kept the rows of {counted(len(report.unmatched), 'person', 'people')} with no record yet, for when their "
            f"files are loaded: {some_of(report.unmatched)}. `users awaited` lists them."
        )
    if report.deleted:
        say(f"Deleted {counted(sum(report.deleted.values()), 'record')} of {some_of(sorted(report.deleted))}.")
    if report.users:
        say(f"Set {some_of(report.attributes)} for {counted(len(report.users), 'person', 'people')}.")


@people.users.command
@helped_by(KnowledgeBase.awaited)
def awaited(*, format: Format = "table", kb: Kb) -> None:
    print_rows(kb.awaited(), format)


@app.command
@helped_by(KnowledgeBase.unload)
def unload(
    *loads: Several,
    user: str | None = None,
    erase: bool = False,
    drop_additions: bool = False,
    yes: Yes = False,
    kb: Kb,
) -> None:
    removed = kb.unload(
        *loads, user=user, erase=erase, drop_additions=drop_additions, agree=lambda question: yes or confirm(question)
    )
    say(f"Removed {counted(removed, 'record')}. Those that another load also brought stay.")


@app.command
@helped_by(KnowledgeBase.forget)
def forget(*users: Several, drop_additions: bool = False, yes: Yes = False, kb: Kb) -> None:
    if not yes and not confirm(f"Erase {', '.join(users)} from {kb.home} for good?"):
        raise GraphkbError("nothing was erased; confirm at a terminal, or add --yes")
    kb.forget(*users, drop_additions=drop_additions)
    say("Erased. Copies outside the home folder, such as your original files, backups and exports, are not touched.")
    say("`analyze` works out the others' results again, and `publish` removes what was published.")


@app.command
@helped_by(KnowledgeBase.accept)
def accept(*loads: str, kb: Kb) -> None:
    say(f"Accepted {some_of(kb.accept(*loads))}.")
