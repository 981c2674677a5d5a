"""Fit the linker's coefficients to the training split of NEEL 2016, and write them into the package.

python scripts/fit_linker.py HOME NEEL.jsonl.gz

HOME holds a broad English wiki with aliases and popularity. The texts are also linked to a copy without them, so that
the coefficients serve a wiki of titles too, and to samples of that copy, for what a small wiki lacks.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
import tomlkit
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from graphkb import KnowledgeBase
from graphkb.stages.links import scoring
from graphkb.stages.links.features import ALONE, IN_A_SMALL_WIKI, IN_CONTEXT
from graphkb.stages.links.lexicon import NAMES, Lexicon
from graphkb.stages.links.linker import Linker
from graphkb.stages.post import Post
from graphkb.stages.texts.reading import prepared
from graphkb.store.status import current_wiki

CREDIT = """\
# Written by scripts/fit_linker.py. Fitted to the training split of the #Microposts2016 Named Entity rEcognition and
# Linking challenge (Rizzo, van Erp, Plu and Troncy, 2016), whose organisers labelled it.

"""
TITLES_ONLY_WEIGHT = 0.2
SMALL_WIKIS = [60_000, *[20_000] * 3, *[2000] * 3]


def labelled(found, gold):
    """Add whether each candidate is `right`. The labellers differ by a character, on a leading # or a last dot."""
    same = found.join(gold, on=["row", "title"]).filter(
        (pl.col("start") - pl.col("start_right")).abs() <= 1, (pl.col("end") - pl.col("end_right")).abs() <= 1
    )
    right = same.select("first", "size", "title", right=True).unique()
    found = found.join(right, on=["first", "size", "title"], how="left", maintain_order="left")
    # Much of the set is about a few events, or is horoscopes. Their names must not outvote the rest.
    return found.with_columns(pl.col("right").fill_null(False), importance=1 / pl.len().over("key", "title").sqrt())


def fit(features, full, bare):
    """Return the coefficients of a logistic regression."""
    rows = pl.concat(
        found.select(
            "right",
            pl.col("importance") * weight,
            *(feature.cast(pl.Float64).alias(name) for name, feature in features.items()),
        )
        for found, weight in ((full, 1.0), (bare, TITLES_ONLY_WEIGHT))
    )
    model = LogisticRegression(C=3, solver="newton-cholesky")
    model.fit(rows.select(list(features)).to_numpy(), rows["right"].to_numpy(), rows["importance"].to_numpy())
    values = zip(["intercept", *features], [*model.intercept_, *model.coef_[0]], strict=True)
    return {name: round(float(value), 2) for name, value in values}


def fit_small(found, in_context):
    """Return the coefficients for a small wiki. The others stay as they are."""
    features = found.select(feature.alias(name) for name, feature in IN_A_SMALL_WIKI.items()).to_numpy()
    offset = found.select(scoring.log_odds(IN_CONTEXT, in_context)).to_series().to_numpy()
    right, importance = found["right"].to_numpy(), found["importance"].to_numpy()

    def loss(coefficients):
        odds = offset + features @ coefficients
        return importance @ (np.logaddexp(0, odds) - right * odds)

    best = minimize(loss, np.zeros(len(IN_A_SMALL_WIKI))).x
    return dict(zip(IN_A_SMALL_WIKI, best.round(2).tolist(), strict=True))


def main(home, file):
    """Fit both models, and write the file."""
    posts = pl.read_ndjson(file, infer_schema_length=None).filter(split="train").with_row_index("row")
    gold = posts.select("row", "links").explode("links").unnest("links").drop_nulls("title")
    with KnowledgeBase(home) as kb, tempfile.TemporaryDirectory() as folder:
        store = kb._store
        linker = Linker(store, current_wiki(store), store.home.settings().topics.model)
        texts = prepared(map(Post, posts["text"]))
        found = [labelled(linker.candidates(texts), gold)]
        articles = linker.lexicon._scan("articles").with_columns(popularity=pl.lit(None, pl.Int64)).collect()
        samples = (articles.sort("title").sample(size, seed=seed) for seed, size in enumerate(SMALL_WIKIS))
        linker.lexicon = Lexicon(Path(folder))
        for some in (articles, *samples):
            linker.lexicon.write([some], [pl.DataFrame(schema=NAMES)])
            found.append(labelled(linker.candidates(texts), gold))
        alone = fit(ALONE, *found[:2])
        full, bare, *small = (
            linker.with_cosines(scoring.shortlisted(each, alone), texts).drop_nulls("cosine") for each in found
        )
    in_context = fit(IN_CONTEXT, full, bare)
    text = CREDIT + tomlkit.dumps({"alone": alone, "in_context": in_context | fit_small(pl.concat(small), in_context)})
    Path(scoring.__file__).with_name("coefficients.toml").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
