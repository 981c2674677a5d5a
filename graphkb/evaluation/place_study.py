"""`evaluate places` and `study places`. No stored visit or place is changed."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from statistics import fmean
from typing import Any

import polars as pl
from scipy.stats import wilcoxon

from graphkb.core.results import Scores
from graphkb.core.sphere import distances, to_points
from graphkb.evaluation.place_scores import RATED_WITHIN_M, measures, score_ratings, score_stays
from graphkb.evaluation.place_truth import Truth, read_truth
from graphkb.evaluation.sheets import write_sheet
from graphkb.stages.places.detection import find_visits
from graphkb.stages.places.merging import merge
from graphkb.stages.places.stage import movements_of
from graphkb.store.store import Store


class PlaceStudy:
    """Scores methods of finding visits and places, and stores nothing."""

    def __init__(self, store: Store, size_m: float | None = None) -> None:
        store.require_home()
        self._store = store
        self._settings = store.home.settings().changed("places", {"size_m": size_m})

    def _visits(self, user: str, method: str) -> pl.DataFrame:
        settings = self._settings.changed("places", {"method": method}).places
        visits = find_visits(next(movements_of(self._store, [user], settings)))
        with self._store.writing("study places"):
            groups = merge(self._store.graph, visits.with_columns(user=pl.lit(user)), settings)
        places = {row: number for number, group in enumerate(groups) for row in group.rows}
        return visits.with_columns(place=pl.Series([places[row] for row in range(len(visits))], dtype=pl.Int64))

    def run(self, path: Path, methods: Sequence[str]) -> Scores:
        """Score each method against the true stays or rated places in a file."""
        truth = read_truth(path, self._store.reporter)
        by_user = {
            self._store.users(str(user))[0]: rows for (user,), rows in truth.rows.group_by("user", maintain_order=True)
        }
        rows, map_scores = [], {}
        with self._store.reporter.task("Finding and scoring places", len(methods) * len(by_user)) as advance:
            for method in methods:
                total: Counter[str] = Counter()
                maps: list[dict[str, float]] = []
                for user, own in by_user.items():
                    found = self._visits(user, method).with_columns(pl.col("start", "end").dt.epoch("s"))
                    counts = score_ratings(own, found) if truth.rated else score_stays(own, found, truth.partial)
                    total += counts
                    maps += [
                        measures(each, "place") for each in ([counts] if truth.rated else _days(truth, own, found))
                    ]
                    advance(1)
                visit = {} if truth.rated else measures(total, "visit")
                rating = fmean(map(_rating, maps)) if maps else None
                rows.append({"method": method, "rating": rating, **visit, **measures(total, "place")})
                map_scores[method] = [each["place_f1"] for each in maps]
        tests = {other: [_p_value(map_scores[method], map_scores[other]) for method in methods] for other in methods}
        table = pl.DataFrame(
            {"method": methods, **tests}, schema={"method": pl.String, **dict.fromkeys(methods, pl.Float64)}
        )
        return Scores(pl.DataFrame(rows).with_columns(pl.col(pl.Float64).round(4)), {"wilcoxon": table})

    def write_sheet(self, size: int, path: Path, methods: Sequence[str]) -> None:
        """The methods take turns to add a place, and the sheet does not say whose each is."""
        chance = random.Random(0)
        proposals = []
        for method in methods:
            summaries = [
                self._visits(user, method)
                .group_by("place", maintain_order=True)
                .agg(pl.col("lat", "lon").first().round(5), first_visit=pl.col("start").min())
                .select(pl.lit(user).alias("user"), pl.exclude("place"))
                for user in self._store.users()
            ]
            places = [row for summary in summaries for row in summary.to_dicts()]
            proposals.append(chance.sample(places, len(places)))
        chosen: list[dict[str, Any]] = []
        for place in (place for turn in zip_longest(*proposals) for place in turn if place):
            others = [each for each in chosen if each["user"] == place["user"]]
            spots = to_points([each["lat"] for each in others], [each["lon"] for each in others])
            if not (distances(spots, to_points(place["lat"], place["lon"])) <= RATED_WITHIN_M).any():
                chosen.append(place)
            if len(chosen) == size:
                break
        sheet = pl.DataFrame(sorted(chosen, key=lambda place: (place["user"], place["first_visit"])))
        write_sheet(sheet.with_columns(grade=None) if chosen else sheet, path)


def _days(truth: Truth, own: pl.DataFrame, found: pl.DataFrame) -> Iterator[Counter[str]]:
    """The thesis compares methods map by map. Here a map is a day of one person's that has a true stay."""
    for _, rows in own.group_by(pl.col("start") // 86_400, maintain_order=True):
        first, last = rows["start"].min(), rows["end"].max()
        counts = score_stays(rows, found.filter(pl.col("end") >= first, pl.col("start") <= last), truth.partial)
        if counts["place_true"]:
            yield counts


def _rating(scores: dict[str, float]) -> int:
    """The thesis's scale of 1 to 5 (7.4.1), by rule: "very many" false places are over 90%, and "many" over 25%."""
    recall, precision = scores["place_recall"], scores["place_precision"]
    by_recall = 1 + sum(recall > share for share in (0.2, 0.5, 0.8, 0.9))
    return min(by_recall, 2 if precision < 0.1 else 3 if precision < 0.75 else 5)


def _p_value(one: Sequence[float], other: Sequence[float]) -> float | None:
    return None if list(one) == list(other) else float(f"{wilcoxon(one, other).pvalue:.3g}")


def plot_methods(summary: pl.DataFrame, path: Path) -> None:
    """Draw each method's precision, recall and F1 into a file."""
    from graphkb.evaluation.plots import plot_measures

    names = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
    panels = [
        summary.select("method", level=pl.lit(f"{level.capitalize()}s"), **{name: f"{level}_{name}" for name in names})
        for level in ("visit", "place")
        if f"{level}_f1" in summary.columns
    ]
    plot_measures(pl.concat(panels), "level", "method", names, path)
