"""`dictionary`: what each column of the tables means."""

import polars as pl

from graphkb.core.errors import one_of
from graphkb.store.attributes import CONSENT_FROM, CONSENT_UNTIL, read_attributes
from graphkb.store.columns import DTYPES, Column, Sensitivity, columns_of, declared
from graphkb.store.items import actions_held
from graphkb.store.store import Store

_MEANINGS = {
    CONSENT_FROM: "The start of the consent window. With no zone, it is on each record's own clock",
    CONSENT_UNTIL: "The end of the consent window, likewise",
}


def dictionary(store: Store, table: str | None, topics: list[str]) -> pl.DataFrame:
    """Return a row for each column of one table or of all, with this home's topics and attributes."""
    types = {dtype: name for name, dtype in DTYPES.items()}
    own = read_attributes(store.graph).drop("user").schema if store.home.exists else {}
    attributes = [
        Column(
            name,
            types[dtype],
            "UTC" * (types[dtype] == "time"),
            Sensitivity.OWNER,
            _MEANINGS.get(name, "An attribute of the study's own"),
        )
        for name, dtype in own.items()
    ]
    actions = actions_held(store.home)
    rows = [
        (name, column.name, column.type, column.unit or None, column.meaning.replace("`", ""), column in attributes)
        for name in (declared() if table is None else [one_of("table", table, declared())])
        for column in columns_of(name, topics, actions) + attributes * (name in ("users", "panel"))
    ]
    texts = dict.fromkeys(["table", "column", "type", "unit", "meaning"], pl.String)
    return pl.DataFrame(rows, {**texts, "attribute": pl.Boolean}, orient="row")
