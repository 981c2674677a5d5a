"""Commands that make something to look at or hand on."""

import json
import re
import sys
from typing import Annotated, Literal

from cyclopts import Parameter

from graphkb import KnowledgeBase
from graphkb.cli.app import app, helped_by
from graphkb.cli.options import Format, Kb, KeyFile, ShownOptions, Url
from graphkb.cli.output import print_rows
from graphkb.cli.terminal import say
from graphkb.core.hashing import key_of


@app.command
@helped_by(KnowledgeBase.report)
def report(
    user: str | None = None,
    /,
    *,
    out: str | None = None,
    unknown_audience: bool = False,
    activity: bool = False,
    kb: Kb,
) -> None:
    path = out or kb.home / "exports" / f"{_report_name(user)}.html"
    kb.report(user, out=path, unknown_audience=unknown_audience, activity=activity)
    print(path)


def _report_name(user: str | None) -> str:
    """Names that a file system would not tell apart get a hash, so that no report overwrites another's."""
    if user is None:
        return "report"
    plain = re.sub(r"[^\w-]", "_", user)[:60]
    return f"report-{plain}" if plain == user.lower() else f"report-{plain}-{key_of(user)[:6]}"


@app.command
@helped_by(KnowledgeBase.export)
def export(
    user: str | None = None,
    /,
    *,
    format: Literal["turtle", "jsonld", "nt", "geojson", "vocabulary", "shapes"] = "turtle",
    out: str | None = None,
    shown: ShownOptions = ShownOptions(),
    kb: Kb,
) -> None:
    document = kb.export(user, format, out=out, **vars(shown))
    if out:
        say(f"Wrote {out}")
    else:
        sys.stdout.write(document)


@app.command
@helped_by(KnowledgeBase.publish)
def publish(
    url: str, /, *, query_url: Url = None, format: Format = "table", shown: ShownOptions = ShownOptions(), kb: Kb
) -> None:
    print_rows(kb.publish(url, query_url, **vars(shown)), format)


@app.command
@helped_by(KnowledgeBase.manifest)
def manifest(
    *,
    format: Annotated[Literal["json"], Parameter(help="How it is printed.")] = "json",
    pseudonymise: KeyFile = None,
    kb: Kb,
) -> None:
    print(json.dumps(kb.manifest(pseudonymise=pseudonymise), indent=2))
