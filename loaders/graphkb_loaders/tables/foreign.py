"""Tables in formats that are not read, and what to do about each."""

from graphkb_loaders.sources import Source

_PROGRAMS = {
    "SPSS": (("$FL2", "$FL3"), ".sav .zsav .por"),
    "Stata": (("<stata_dta>",), ".dta"),
    "SAS": (("HEADER RECORD*******LIB",), ".sas7bdat .xpt"),
    "R": (("RDX2\n", "RDX3\n"), ".rds .rda .rdata"),
}
"""How the files of each start, and the endings of their names."""


def why_foreign(source: Source) -> str | None:
    """Say which program's table this is, and what to save it as. Text under such a name is no such table."""
    ending = source.path.suffix.lower() if "\0" in source.head or "\ufffd" in source.head else None
    for program, (starts, endings) in _PROGRAMS.items():
        if source.head.startswith(starts) or ending in endings.split():
            return f"a data file of {program}, which is not read; save it there as CSV or as .xlsx"
    if source.head.startswith("PK\3\4") or (ending == ".xls" and "\0" in source.head):
        return "a document, or a spreadsheet of another kind than .xlsx; save it as that, or as CSV"
    return None
