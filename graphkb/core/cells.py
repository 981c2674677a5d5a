"""A query's values as the text of JSON, or of a cell of CSV."""

import json
import math
from datetime import date, time
from typing import Any

from graphkb.core.csv_text import cell_as_text


def csv_cell(value: Any) -> Any:
    """Return what to write into a cell. Lists, maps and flags become JSON."""
    if isinstance(value, str):
        return cell_as_text(value)
    if isinstance(value, date | time):
        return iso(value)
    return json_text(value) if isinstance(value, bool | list | dict) else value


def json_text(value: Any) -> str:
    """Return a value as JSON, with times in ISO 8601."""
    return json.dumps(_finite(value), ensure_ascii=False, default=iso)


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {name: _finite(item) for name, item in value.items()}
    return list(map(_finite, value)) if isinstance(value, list) else value


def iso(value: object) -> str:
    """Return a date or a time in ISO 8601, and anything else as Python prints it."""
    return value.isoformat().replace("+00:00", "Z") if isinstance(value, date | time) else str(value)
