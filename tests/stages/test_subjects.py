"""What is found in people's posts does not depend on who else is read with them."""

import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from graphkb.stages.links.subjects import MEANINGS, Reader

PIECES = [
    "Salt Orchard",
    "#SaltOrchard",
    "kiln",
    "kilns",
    "the",
    "of",
    "@pat",
    "盆栽",
    "C++",
    "2024",
    ".",
    "\n",
    "É",
    "🌱",
]
LINKS = {
    "row": pl.UInt32,
    "start": pl.Int64,
    "end": pl.Int64,
    "title": pl.String,
    "score": pl.Float64,
    "voice": pl.UInt32,
}
TEXTS = st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map(" ".join), min_size=1, max_size=12)


def read(*voices):
    """With no model and no wiki."""
    rows = [(voice, text, "en", day, True) for voice, texts in enumerate(voices) for day, text in enumerate(texts)]
    schema = {"voice": pl.UInt32, "said": pl.String, "language": pl.String, "day": pl.Int64, "own": pl.Boolean}
    reader = Reader(lambda texts, _: np.zeros((len(texts), 2), np.float32), np.ones((1, 2), np.float32), None)
    return reader.subjects(
        pl.DataFrame(rows, schema, orient="row"),
        np.zeros((len(rows), 2), np.float32),
        pl.DataFrame(schema=LINKS),
        pl.DataFrame(schema={**MEANINGS, "sure": pl.Float64}),
        pl.DataFrame(schema={"voice": pl.UInt32, "name": pl.String}),
    )


@settings(derandomize=True, deadline=None, max_examples=40)
@given(TEXTS, TEXTS)
def test_a_persons_phrases_are_their_own_and_never_overlap(ours, theirs):
    found = read(ours)
    assert found.equals(read(ours, theirs).filter(voice=0))
    assert found.filter(pl.col("start") < pl.col("end").shift().over("row")).is_empty()


def test_a_phrase_takes_three_settings_and_a_plural_is_its_singular():
    texts = ["We fired the kiln today", "Both kilns cracked", "A brick for my kiln", "Two kilns, one shed"]
    assert read(texts)["phrase"].to_list() == ["kiln"] * 4
    assert read(["We fired the kiln today"] * 9).is_empty()
