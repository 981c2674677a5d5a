import csv

import pytest
from helpers import THEMES, planted

from graphkb.evaluation.ranking import average_precision


def test_map_by_a_split_in_time_and_by_the_author_s_own_marks(kb, write, cli, tmp_path):
    assert average_precision(["a", "x", "b"], {"a", "b", "c"}, 15) == pytest.approx((1 + 2 / 3) / 3)
    kb.load(write("a.jsonl", planted()))
    scores = kb.evaluate.concepts()
    by_method = dict(scores.summary.select("method", "map_at_15").rows())
    assert by_method.keys() == {"contrast", "printed", "frequency", "co_occurrence", "nmf", "lda"}
    assert by_method["contrast"] > 0.8 > by_method["frequency"]
    assert scores.details["people"]["hashtag_diversity"].item() == 3 / 150
    sheet = tmp_path / "sheet.csv"
    cli(kb, "evaluate", "concepts", "--sample", 2, "--out", sheet)
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))
    marked = write("marked.jsonl", [row | {"grade": int(row["concept"] in THEMES[row["focus"]][1])} for row in rows])
    assert kb.evaluate.concepts(marked).summary.row(0) == ("contrast", 1, 1, 2)
