import csv
import io

import pytest
from helpers import JAZZ, commute, fixes_csv, logged, posts


def test_in_the_table_of_users_missing_is_not_zero(kb, write, cli):
    kb.load(
        write("a.jsonl", posts("writer", JAZZ, "thanks!")),
        write("f.csv", fixes_csv(logged(commute(3), interval_s=120), "walker")),
    )
    kb.analyze()
    walker, writer = csv.DictReader(io.StringIO(cli(kb, "users", "--format", "csv").out))
    assert [
        writer[name]
        for name in ("topic_music", "topic_sports", "unlabelled_share", "days_tracked", "places", "home_share")
    ] == ["0.5", "0.0", "0.5", "", "", ""]
    assert [walker[name] for name in ("posts", "topic_music", "unlabelled_share", "days_tracked", "places")] == [
        "0",
        "",
        "",
        "3",
        "2",
    ]
    assert float(walker["home_share"]) == pytest.approx(14.67 / 23.33, abs=0.01)
