"""Text cells to numbers, names and flags."""

from collections.abc import Sequence
from functools import partial

import polars as pl

# Spreadsheets write true and false in the language of their menus.
YES = [
    *("true", "t", "yes", "y", "1", "1.0", "x", "✓", "✔", "ja", "oui", "sí", "si", "sì", "sim", "wahr", "vrai", "vero"),
    *("verdadero", "verdadeiro", "waar", "sant", "sann", "sand", "tosi", "prawda", "pravda", "igaz", "doğru", "истина"),
]
NO = [
    *("false", "f", "no", "n", "0", "0.0", "-", "nein", "non", "nee", "nej", "não", "falsch", "faux", "falso"),
    *("onwaar", "falskt", "falsk", "usann", "epätosi", "fałsz", "nepravda", "hamis", "yanlış", "ложь"),
]


MISSING = ["NA", "N/A", "n/a", "#N/A", "#NULL!", "<NA>", "NaN", "nan", "NULL", "null", "None", "\\N", "."]
"""How programs write that there is no value."""
ROUNDED = r"^\d([.,]\d+)?[eE]\+\d+$"
"""A long number as a spreadsheet shows it, which has lost its last digits."""
_ANGLE = (
    r"^(?<before>[NSEW])?\s*(?<sign>[-+])?(?<degrees>\d+(?:\.\d+)?)"
    r"(?:\s*[°:\s]\s*(?<minutes>\d\d?(?:\.\d+)?)(?:\s*['′’:\s]\s*(?<seconds>\d\d?(?:\.\d+)?))?)?"
    r"[\s°'′’\"”]*(?<after>[NSEW])?$"
)


def trimmed(cell: pl.Expr) -> pl.Expr:
    """Null if empty. Accents are composed, so that a name is the same however it was typed."""
    return cell.str.replace_all("\0", "", literal=True).str.normalize("NFC").str.strip_chars().replace("", None)


def number(name: str) -> pl.Expr:
    """A finite number with a decimal point or comma; null for anything else."""
    return pl.col(name).map_batches(numbers, pl.Float64, is_elementwise=True)


def numbers(cells: pl.Series) -> pl.Series:
    """As `number`, for a column by itself."""
    parsed = cells.cast(pl.Float64, strict=False)
    if parsed.null_count() > cells.null_count():
        parsed = cells.str.normalize("NFKC").str.replace_many([",", "−"], [".", "-"]).cast(pl.Float64, strict=False)
    return parsed.set(parsed.is_infinite().fill_null(False), None).fill_nan(None)


def coordinate(name: str) -> pl.Expr:
    """`lat` or `lon` in degrees, also from minutes and seconds, or with its hemisphere's letter."""
    return pl.col(name).map_batches(partial(_degrees, "NS" if name == "lat" else "EW"), pl.Float64, is_elementwise=True)


def _degrees(letters: str, cells: pl.Series) -> pl.Series:
    plain = numbers(cells)
    if plain.null_count() == cells.null_count() or cells.dtype != pl.String:
        return plain
    text = cells.str.replace_many([",", "−", "º", "˚"], [".", "-", "°", "°"]).str.normalize("NFKC").str.to_uppercase()
    parts = text.str.replace(r"(NOR|SOU)TH|(EA|WE)ST", "${1}${2}").str.replace(r"([NSEW])(OR|OU|A|E)\b", "${1}")
    degrees, minutes, seconds = (pl.col(name).cast(pl.Float64) for name in ("degrees", "minutes", "seconds"))
    letter, size = (
        pl.coalesce("before", "after"),
        (degrees + minutes.fill_null(0) / 60 + seconds.fill_null(0) / 3600).round(8),
    )
    negative = pl.col("sign").eq_missing("-") | letter.eq_missing(letters[1])
    sound = letter.is_in(list(letters)).fill_null(True) & (pl.max_horizontal(minutes, seconds, 0) < 60)
    angles = (
        parts.str.extract_groups(_ANGLE)
        .struct.unnest()
        .select(pl.when(sound).then(pl.when(negative).then(-size).otherwise(size)))
    )
    return plain.fill_null(angles.to_series())


def whole_number(name: str) -> pl.Expr:
    """A count, with or without thousands separators; null for anything else."""
    cell = pl.col(name)
    grouped = cell.str.contains(r"^[1-9]\d{0,2}([,.\s']\d{3})+$")
    digits = pl.when(grouped).then(cell.str.replace_all(r"\D", "")).otherwise(cell.str.extract(r"^(\d+)([.,]0+)?$"))
    return digits.cast(pl.Int64, strict=False)


def is_one_of(name: str, words: Sequence[str]) -> pl.Expr:
    """Whether a cell is one of these words, in any case; null for an empty cell."""
    return pl.col(name).str.to_lowercase().is_in(words)


def identifier(name: str) -> pl.Expr:
    """An id as text. A spreadsheet may have turned 12 into 12.0."""
    return pl.col(name).str.replace(r"^(\d+)\.0$", "${1}")


def record_id(name: str) -> pl.Expr:
    """As `identifier`, but null where the cell identifies nothing: it says that it is missing, or it was rounded."""
    cell = pl.col(name)
    return pl.when(~cell.is_in([*MISSING, "-"]) & ~cell.str.contains(ROUNDED)).then(identifier(name)).alias(name)
