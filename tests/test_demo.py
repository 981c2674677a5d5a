"""The invented cohort."""

import re

import numpy as np
import polars as pl
import shapely
from helpers import column

from graphkb.store.maps import streets_in


def test_no_post_and_no_news_item_repeats_another(demo):
    texts = [re.sub(r"RT |[@#]\S+|https\S+", "", text).strip() for text in column(demo, "MATCH (n:Post) RETURN n.text")]
    assert len(set(texts)) == len(texts) > 1000
    news = column(demo, "MATCH (n:News WHERE n.time IS NOT NULL AND n.text <> '') RETURN n.title")
    assert len(set(news)) == len(news) > 36


def test_every_trip_keeps_to_the_streets(demo):
    streets = shapely.from_wkb(streets_in(demo._store.home, -180, -90, 180, 90, 10_000)["shape"].to_numpy())
    legs = demo.query("MATCH (user:User)-[:TRAVELLED]->()-[:HAS_LEG]->(leg) RETURN user.name AS user, leg.line AS line")
    corners = pl.DataFrame([point | {"user": leg["user"]} for leg in legs.rows for point in leg["line"]])
    _, degrees = shapely.STRtree(streets).query_nearest(
        shapely.points(corners.select("lon", "lat").to_numpy()), return_distance=True, all_matches=False
    )
    # Chance would put half of them over 30 m from a street.
    assert corners["user"].n_unique() == 8 and np.median(degrees) * 111_000 < 15
