"""What `load` and `run` say when they are done. Each function that prints returns the exit status."""

from dataclasses import asdict, fields
from pathlib import PurePath

from graphkb import KnowledgeBase
from graphkb.cli.output import print_rows
from graphkb.cli.terminal import invocation, printable, say
from graphkb.core.progress import counted, some_of
from graphkb.core.results import LoadReport, Preview, Rows, RunReport

_SHOWN_PROBLEMS = 5
_SHOWN_PEOPLE = 8
_SHOWN_UNREAD = 20


def print_load(report: LoadReport, format: str) -> int:
    """Print a row for each file, and return the exit status."""
    columns = ["path", "format", "kind", "read", "added", "skipped", "updated"]
    if report.files or format != "table":
        print_rows(Rows(columns, [{name: getattr(file, name) for name in columns} for file in report.files]), format)
    return _say_problems(report)


def print_previews(report: LoadReport, format: str) -> int:
    """Print how each file would be read, and return the exit status."""
    if format != "table":
        print_rows(Rows([field.name for field in fields(Preview)], list(map(asdict, report.previews))), format)
    for each in report.previews if format == "table" else ():
        lines = [f"{each.path}: {each.kind}, as {each.format}"]
        lines += [f"  Whose:     {some_of(each.users)}"] * bool(each.users)
        lines += [f"  Columns:   {', '.join(f'{name}={heading}' for name, heading in each.columns.items())}"] * bool(
            each.columns
        )
        lines += [f"  Time zone: {each.timezone}"] * bool(each.timezone)
        lines += [f"  Would skip line {line}: {reason}" for line, reason in each.problems]
        print(printable("\n".join(lines)))
        if each.records:
            names = list(dict.fromkeys(name for record in each.records for name in record))
            print_rows(
                Rows(names, [{name: _brief(record.get(name)) for name in names} for record in each.records]), format
            )
        print()
    status = _say_problems(report, most_unread=len(report.ignored))
    say("Nothing was stored.")
    return status


def _brief(value: object) -> object:
    return f"{value[:59]}…" if isinstance(value, str) and len(value) > 60 else value


def _say_unread(ignored: list[tuple[str, str]], most: int) -> None:
    """Files that were not read for one reason, and lie in one folder, share a line."""
    groups: dict[tuple[str, str], list[str]] = {}
    for path, reason in ignored:
        groups.setdefault((str(PurePath(path).parent), reason), []).append(PurePath(path).name)
    if groups:
        say("Not read:")
    for (folder, reason), names in list(groups.items())[:most]:
        rest = f" and {len(names) - most:,} more" if len(names) > most else ""
        say(f"  {PurePath(folder, names[0])}{''.join(f', {name}' for name in names[1:most])}{rest}: {reason}")
    if len(groups) > most or any(len(names) > most for names in groups.values()):
        say(f"  That is {len(ignored):,} in all; --dry-run names every one.")


def _say_problems(report: LoadReport, most_unread: int = _SHOWN_UNREAD) -> int:
    troubled = [file for file in report.files if file.skipped]
    for file in troubled[: 2 * _SHOWN_PROBLEMS]:
        for line, reason in file.problems[:_SHOWN_PROBLEMS]:
            say(f"{file.path}:{line}: skipped: {reason}")
        if file.skipped > _SHOWN_PROBLEMS:
            say(f"{file.path}: skipped {file.skipped - _SHOWN_PROBLEMS:,} more")
    if more := len(troubled[2 * _SHOWN_PROBLEMS :]):
        say(f"Records were skipped in {counted(more, 'more file')}.")
    _say_unread(report.ignored, most_unread)
    for path, reason in report.failures:
        say(f"graphkb: {path}: {reason}")
    return 1 if report.failures else 0


def print_run(kb: KnowledgeBase, report: RunReport) -> int:
    """Print what `run` read, found and wrote, and return the exit status."""
    status = _say_problems(report.load)
    if not report.totals:
        return status
    totals, files = report.totals, report.load.files
    read, added = sum(file.read for file in files), sum(file.added for file in files)
    print(
        f"\nRead {counted(read, 'record')} from {counted(len({file.path for file in files}), 'file')}; {added:,} new."
    )
    print(f"The knowledge base holds {counted(totals['users'], 'person', 'people')}:")
    print(f"  {counted(totals['posts'], 'post')}, {totals['labelled']:,} of them with a topic")
    print(f"  {counted(totals['links'], 'link')} from posts to articles")
    if totals["items"]:
        print(f"  {counted(totals['items'], 'thing')} that they watched, listened to, searched for, browsed or liked")
    print(
        f"  {counted(totals['fixes'], 'fix', 'fixes')} and {counted(totals['checkins'], 'check-in')}, "
        f"which show {counted(totals['visits'], 'visit')} to {counted(totals['places'], 'place')}"
    )
    print(
        f"  beside {counted(totals['articles'], 'article')}, {counted(totals['categories'], 'category', 'categories')} "
        f"and {counted(totals['news'], 'news item')}"
    )
    _print_interests(kb)
    for path in report.outputs:
        print(f"Wrote {path}")
    print("\nTry next:")
    for words in _suggestions(kb):
        print(f"  {invocation(kb, *words)}")
    print(f"\nOr see it all in your browser:\n  {invocation(kb, 'explore')}")
    return status


def _print_interests(kb: KnowledgeBase) -> None:
    people = kb.query("first_interests").rows
    if people:
        print("What they keep returning to:")
    for person in people[:_SHOWN_PEOPLE]:
        print(printable(f"  {person['user']}: {', '.join(person['interests'])}"))
    if more := len(people[_SHOWN_PEOPLE:]):
        print(f"  and {counted(more, 'more person', 'more people')}")


def _suggestions(kb: KnowledgeBase) -> list[tuple[str, ...]]:
    people = kb.query("people").rows
    lines: list[tuple[str, ...]] = [("users",)]
    lines += [("compare", name) for name in kb.dictionary("users").filter(attribute=True)["column"].head(1)]
    for column, commands in (
        ("posts", ["profile --by interests", "similar", "concepts"]),
        ("fixes", ["places", "panel"]),
    ):
        most = max(people, key=lambda person: person[column], default=None)
        if most and most[column]:
            lines += [
                (*name.split(), *(["--"] if most["user"].startswith("-") else []), most["user"]) for name in commands
            ]
    return [*lines, ("classify", "The quartet played two encores"), ("query",), ("browse",), ("db", "stop")]
