"""The rows of a survey tool's export that are not one person each."""

import re
from collections.abc import Callable

import polars as pl

from graphkb_loaders.tables.columns import plain_heading
from graphkb_loaders.tables.inference import is_figure

_MOST_HEADING_ROWS = 3
_TRIALS = {"DistributionChannel": ["preview", "test"], "Status": ["Survey Preview", "Survey Test"]}
"""How Qualtrics marks the responses that a survey's author has tried it with."""
_EVENT = re.compile(r"(redcap)?eventname")
_REPEAT = re.compile(r"(redcap)?repeatinst(rument|ance)")
_ARM = r"(?:_arm_| \(Arm )(\d+)(?:[a-z]?|\b.*\))$"


def heading_rows(cells: pl.DataFrame, heading: str, is_known: Callable[[str], bool]) -> int:
    """Return how many of the first rows describe the columns, as questions or units do. `heading` names the people."""
    first = cells.head(_MOST_HEADING_ROWS)
    for at, row in enumerate(first.iter_rows()):
        if any(cell and cell.startswith("{") and "ImportId" in cell for cell in row):
            return at + 1
    for count in range(min(_MOST_HEADING_ROWS, len(cells) - 1), 0, -1):
        rest = cells.slice(count, 1000)
        figures = [each.name for each in rest.drop(heading) if 2 * is_figure(each).sum() > each.count()]
        if all(_describes(row, heading, figures, rest[heading], is_known) for row in first.head(count).to_dicts()):
            return count
    return 0


def _describes(
    row: dict[str, str | None], heading: str, figures: list[str], names: pl.Series, is_known: Callable[[str], bool]
) -> bool:
    """It has only words where the others have `figures`. So may a person who declines, so more must speak for it."""
    words, name = pl.Series([row[each] for each in figures], dtype=pl.String).drop_nulls(), row[heading]
    if words.is_empty() or is_figure(words).any() or (name and is_known(name)):
        return False
    if name and re.search(r"\d", name) and re.sub(r"\d+", "0", name) in names.str.replace_all(r"\d+", "0"):
        return False
    if name is None or words.n_unique() > 1:
        return True
    unlike = (bool(re.search(sign, name)) not in names.str.contains(sign) for sign in (r"\d", r"\s", r"^\W"))
    return any(unlike) or any(cell and plain_heading(cell) == plain_heading(each) for each, cell in row.items())


def is_trial(cells: pl.DataFrame) -> pl.Series:
    """Say of each row whether it is no participant's response."""
    marks = [pl.col(name).is_in(values) for name, values in _TRIALS.items() if name in cells.columns]
    return cells.with_columns(user=pl.any_horizontal(False, *marks).fill_null(False))["user"]


def by_occasion(cells: pl.DataFrame) -> list[pl.Series]:
    """Give a question that REDCap asked on several occasions a column for each, such as `mood_week_4`.

    REDCap has a row for each event and each repeat of a form. After this, a person's rows do not contradict each other.
    """
    events, repeats = (
        [name for name in cells.columns if each.fullmatch(plain_heading(name))] for each in (_EVENT, _REPEAT)
    )
    if not (events or repeats):
        return cells.get_columns()
    # The arms of a trial have the same events, and are compared in the same columns.
    parts = pl.concat_str(
        *(pl.col(name).str.replace(_ARM, "") for name in events), *repeats, separator="_", ignore_nulls=True
    )
    occasion = cells.select(parts.str.to_lowercase().str.replace_all(r"\W+", "_").str.strip_chars("_")).to_series()
    arms = [cells[name].str.extract(_ARM).alias("redcap_arm") for name in events[:1]]
    answers = [*cells.drop("user", *events, *repeats), *(each for each in arms if each.drop_nulls().n_unique() > 1)]
    columns = [cells["user"]]
    for column in answers:
        given = pl.DataFrame({"user": cells["user"], "occasion": occasion, "answer": column}).drop_nulls("answer")
        asked = given["occasion"].unique(maintain_order=True)
        constant = len(given) > given["user"].n_unique() == given.n_unique(["user", "answer"])
        # A window of consent must keep its name to hold.
        if (asked != "").sum() < 2 or constant or re.search("(?i)^redcap_|consent", column.name):
            columns.append(column)
        else:
            columns += [column.set(occasion != each, None).alias(f"{column.name}_{each}".rstrip("_")) for each in asked]
    return columns
