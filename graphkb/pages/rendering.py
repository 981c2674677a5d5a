"""Filling in the templates. Every value is escaped."""

import base64
import hashlib
from collections.abc import Mapping
from datetime import UTC, date, datetime
from functools import cache
from importlib import resources
from typing import Any

import jinja2
from markupsafe import Markup

from graphkb.core import credit
from graphkb.core.cells import iso
from graphkb.core.progress import counted, some_of
from graphkb.pages.charts import WHEREABOUTS
from graphkb.pages.footer import footer
from graphkb.pages.scope import Scope
from graphkb.read.corrections import ROLES, by_mode
from graphkb.store.columns import MODES
from graphkb_loaders.wikipedia.titles import page_iri


def static_files() -> dict[str, bytes]:
    """Return graphkb's own style sheet and scripts, by their names."""
    return {file.name: file.read_bytes() for file in resources.files("graphkb.pages").joinpath("static").iterdir()}


def render(template: str, scope: Scope, values: Mapping[str, Any]) -> str:
    """Return a page. In its template, `to` and `again` give addresses, or None in a report."""
    shared: dict[str, Any] = {
        "scope": scope,
        "served": scope.served,
        "given": scope.arguments,
        "to": lambda page, /, **changes: scope.address(page, changes),
        "again": lambda **changes: scope.again(changes),
    }
    # The page that tells of a problem needs no database.
    shared["footer"] = None if template == "problem" else footer(scope)
    if not scope.served:
        style = static_files()["page.css"]
        shared |= {
            "style": Markup(style.decode()),
            "style_hash": base64.b64encode(hashlib.sha256(style).digest()).decode(),
        }
    return _environment().get_template(f"{template}.html").render({**shared, **values})


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def _length(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours:,} h {minutes} min" if hours and minutes else f"{hours:,} h" if hours else f"{minutes} min"


def _distance(metres: float) -> str:
    return f"{metres:.0f} m" if metres < 1000 else f"{_rounded(metres / 1000)} km"


def _rounded(number: float) -> str:
    return f"{number:,.1f}".removesuffix(".0") if number < 100 else f"{number:,.0f}"


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else iso(value)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("graphkb.pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        **{"day": _day, "duration": _length, "distance": _distance, "rounded": _rounded, "cell": _cell},
        **{
            "number": "{:,}".format,
            "month": "{:%b %Y}".format,
            "counted": counted,
            "by": by_mode,
            "page_at": page_iri,
            "instant": lambda seconds: datetime.fromtimestamp(seconds, UTC).isoformat(),
            "some_of": some_of,
            "spoken": lambda name: name.replace("_", " "),
        },
    }
    weekdays = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
    environment.globals |= {"WEEKDAYS": weekdays, "WHEREABOUTS": WHEREABOUTS, "CREDIT": credit, "zip": zip}
    environment.globals |= {"ROLES": ROLES, "MODES": MODES[:-1]}
    return environment
