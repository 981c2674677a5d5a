"""`--pseudonymise`: keyed hashes for names, ids and words, by the sensitivity that each column declares."""

import hmac
import re
import secrets
from collections.abc import Collection
from pathlib import Path

import polars as pl

from graphkb.core.errors import GraphkbError
from graphkb.core.paths import write_text
from graphkb.core.progress import Reporter
from graphkb.store.columns import Sensitivity

LEAST_KEY_BYTES = 16
_PREFIXES = {
    **{Sensitivity.PERSON: "u", Sensitivity.POST: "m", Sensitivity.PLACE: "p", Sensitivity.TRIP: "t"},
    **{Sensitivity.DEVICE: "d", Sensitivity.LOAD: "l", Sensitivity.NETWORK: "s", Sensitivity.LANGUAGE: "s"},
    **dict.fromkeys([Sensitivity.WORD, Sensitivity.TITLE, Sensitivity.TITLE_OR_TOPIC, Sensitivity.CATEGORY], "w"),
}
"""The letter that starts each kind of pseudonym. It is part of what is hashed, so it must never change."""
_NETWORKS = (
    "twitter x mastodon bluesky facebook swarm foursquare instagram threads reddit tiktok youtube linkedin tumblr "
    "weibo telegram fixes checkin"
)


class Pseudonyms:
    """Those of one key file, which is made if it is missing."""

    def __init__(self, key_file: Path, reporter: Reporter) -> None:
        if not key_file.exists():
            write_text(key_file, secrets.token_hex(32) + "\n")
            reporter.note(
                f"Made the new key {key_file}. Keep it apart from what you share; the same key gives the same names."
            )
        self._key = key_file.read_bytes().strip()
        if len(self._key) < LEAST_KEY_BYTES:
            raise GraphkbError(
                f"{key_file} is too short for a key, which could then be guessed; name a new file to make one"
            )

    def disguise(self, sensitivity: Sensitivity, value: str, topics: Collection[str] = ()) -> str:
        """Return the pseudonym of a value, or the value itself where it gives nothing away."""
        if _is_harmless(sensitivity, value, topics):
            return value
        prefix = _PREFIXES[sensitivity]
        return prefix + hmac.digest(self._key, f"{prefix}:{value}".encode(), "sha256").hex()[:16]

    def column(self, sensitivity: Sensitivity, values: pl.Series, topics: Collection[str] = ()) -> pl.Series:
        """Disguise each value of a column, or of its lists."""

        def disguised(each: pl.Expr, known: pl.Series, sensitivity: Sensitivity = sensitivity) -> pl.Expr:
            distinct = known.drop_nulls().unique()
            return each.replace({value: self.disguise(sensitivity, value, topics) for value in distinct})

        if sensitivity is Sensitivity.OPEN:
            return values
        if sensitivity is Sensitivity.LABELS:
            label, titles = pl.element().struct, values.explode().struct.field("evidence")
            evidence = disguised(label.field("evidence"), titles, Sensitivity.TITLE)
            return values.list.eval(pl.struct(label.field("topic"), label.field("score"), evidence))
        if values.dtype == pl.List:
            lists = values.list.eval(disguised(pl.element(), values.explode()))
            return lists.list.sort() if sensitivity is Sensitivity.PERSON else lists
        return pl.select(disguised(pl.lit(values), values)).to_series()


def _is_harmless(sensitivity: Sensitivity, value: str, topics: Collection[str]) -> bool:
    match sensitivity:
        case Sensitivity.NETWORK:
            return value.lower() in _NETWORKS.split()
        case Sensitivity.LANGUAGE:
            return bool(re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z]{2,4})?", value))
        case Sensitivity.TITLE_OR_TOPIC:
            return value in topics
        case Sensitivity.CATEGORY:
            from graphkb.text.local_places import category_may_be_local

            return not category_may_be_local(value)
    return sensitivity is Sensitivity.OPEN
