"""What `load` and `run` say when they are done. Each function that prints returns the exit status."""

from graphkb import KnowledgeBase
from graphkb.cli.output import print_rows
from graphkb.cli.terminal import invocation, printable, say
from graphkb.core.progress import counted
from graphkb.core.results import LoadReport, Rows, RunReport

_SHOWN_PROBLEMS = 5
_SHOWN_PEOPLE = 8


def print_load(report: LoadReport, format: str) -> int:
    """Print a row for each file, and return the exit status."""
    columns = ["path", "format", "kind", "read", "added", "skipped", "updated"]
    if report.files or format != "table":
        print_rows(Rows(columns, [{name: getattr(file, name) for name in columns} for file in report.files]), format)
    return _say_problems(report)


def _say_problems(report: LoadReport) -> int:
    troubled = [file for file in report.files if file.skipped]
    for file in troubled[: 2 * _SHOWN_PROBLEMS]:
        for line, reason in file.problems[:_SHOWN_PROBLEMS]:
            say(f"{file.path}:{line}: skipped: {reason}")
        if file.skipped > _SHOWN_PROBLEMS:
            say(f"{file.path}: skipped {file.skipped - _SHOWN_PROBLEMS:,} more")
    if more := len(troubled[2 * _SHOWN_PROBLEMS :]):
        say(f"Records were skipped in {counted(more, 'more file')}.")
    for path, reason in report.ignored[:_SHOWN_PROBLEMS]:
        say(f"{path}: passed over: {reason}")
    if more := len(report.ignored[_SHOWN_PROBLEMS:]):
        say(f"Passed over {counted(more, 'more file')} of no known format.")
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
