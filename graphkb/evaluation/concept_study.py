"""`evaluate concepts`. `docs/concepts.md` states the protocol."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import polars as pl
from scipy.stats import hypergeom

from graphkb.core.errors import GraphkbError
from graphkb.core.progress import counted
from graphkb.core.results import Scores
from graphkb.evaluation.concept_rankers import METHODS, PLACES, Rankers
from graphkb.evaluation.ranking import average_precision
from graphkb.evaluation.sheets import grade_of, read_sheet, write_sheet
from graphkb.read.context import having, posts_of
from graphkb.read.viewer import Viewer
from graphkb.stages.concepts.resources import keywords_of, resources_of, tweetonomy
from graphkb.stages.runner import analyse
from graphkb.store.stages import CLOCK, ENTITIES, WORDS
from graphkb.store.store import Store
from graphkb.tensor.tweetonomy import PAPER_CONTEXTS, Tweetonomy, facets_named
from graphkb.text.words import tokens

ENTITIES_A_CONTEXT = 3
LEAST_POSTS = 5
SIGNIFICANCE = 0.01
_FACETS = list(dict.fromkeys(facet for context in PAPER_CONTEXTS for facet in context))
Need = tuple[tuple[str, ...], str]
"""A context, and an entity of its first facet."""


class ConceptStudy:
    """Scores each way of ranking concepts on those of these users' posts that may be quoted to a viewer."""

    def __init__(self, store: Store, viewer: Viewer, users: Sequence[str]) -> None:
        self._store, self._viewer, self._users = store, viewer, users
        self._diversities: list[dict[str, Any]] = []

    def _timelines(self, users: Sequence[str]) -> Iterator[tuple[str, pl.DataFrame, dict[str, list[list[str]]]]]:
        store = self._store
        self._viewer.note_withheld(store, users, "the rankings")
        with store.reporter.task("Ranking concepts", len(users)) as advance:
            for user in users:
                analyse(store, [CLOCK, WORDS, ENTITIES], user)
                posts = posts_of(store, user).filter(having(self._viewer.quoted)).with_columns(weight=1.0)
                if len(posts) >= 2 * LEAST_POSTS:
                    resources = resources_of(posts, _FACETS)
                    counted = {"keyword": keywords_of(posts)} | {
                        facet: resources[facet] for facet in _FACETS if facet != "time"
                    }
                    variety = {
                        f"{facet}_diversity": len(set().union(*each)) / len(posts) for facet, each in counted.items()
                    }
                    self._diversities.append({"user": user, "posts": len(posts), **variety})
                    yield user, posts, resources
                advance(1)

    def by_time(self) -> Scores:
        """Fit on the earlier half of each person's posts, and judge by the later half."""
        rows = []
        for user, posts, resources in self._timelines(self._users):
            half = len(posts) // 2
            earlier = tweetonomy(posts[:half], {facet: each[:half] for facet, each in resources.items()})
            later = tweetonomy(posts[half:], {facet: each[half:] for facet, each in resources.items()})
            rankers = Rankers(earlier)
            for need in _needs(earlier, later):
                if relevant := _associated(later, need):
                    rows.append(_scored(user, need, rankers, relevant))
        return self._scores(rows)

    def write_sheet(self, size: int, path: Path) -> None:
        """For each need, what any method proposes, in random order."""
        chance, needs = random.Random(0), []
        for user, posts, resources in self._timelines(self._users):
            data = tweetonomy(posts, resources)
            needs += [(user, need, rankers) for rankers in [Rankers(data)] for need in _needs(data, data)]
        rows = []
        for user, need, rankers in chance.sample(needs, min(size, len(needs))):
            pool = sorted({word for method in METHODS for word in rankers.rank(method, *need)})
            head = {"user": user, "context": "-".join(need[0]), "focus": need[1]}
            rows += [head | {"concept": word, "grade": None} for word in chance.sample(pool, len(pool))]
        write_sheet(pl.DataFrame(rows), path)

    def by_sheet(self, path: Path) -> Scores:
        """Score the rankings against a sheet that the authors have marked."""
        marked: dict[str, dict[Need, set[str]]] = defaultdict(lambda: defaultdict(set))
        sheet = read_sheet(path, ["user", "context", "focus", "topic", "grade"])
        if blank := sheet["grade"].null_count():
            self._store.reporter.note(f"{path}: read {counted(blank, 'empty grade')} as not relevant.")
        for line, user, context, focus, concept, grade in sheet.iter_rows():
            if None in (user, context, focus, concept):
                raise GraphkbError(f"{path}:{line}: the user, context, focus or concept is empty")
            if grade_of(grade, 1, f"{path}:{line}"):
                marked[self._store.users(user)[0]][facets_named(context), focus].add(concept)
        if unknown := {context for needs in marked.values() for context, _ in needs} - set(PAPER_CONTEXTS):
            raise GraphkbError(f"{path}: the context {'-'.join(min(unknown))} is not one of the paper's three")
        rows = []
        for user, posts, resources in self._timelines([user for user in self._users if user in marked]):
            rankers = Rankers(tweetonomy(posts, resources))
            rows += [_scored(user, need, rankers, relevant) for need, relevant in marked[user].items()]
        return self._scores(rows)

    def _scores(self, rows: list[dict[str, Any]]) -> Scores:
        if not rows:
            raise GraphkbError("there is nothing to score: no context has a concept that counts as relevant")
        table = pl.DataFrame(rows)
        means = [pl.len().alias("needs"), pl.col(METHODS).mean().round(3)]
        users = table.group_by("user", maintain_order=True).agg(means)
        summary = [
            {"method": method, "map_at_15": round(fmean(users[method]), 3), "users": len(users), "needs": len(table)}
            for method in METHODS
        ]
        diversities = pl.DataFrame(self._diversities).with_columns(pl.col(pl.Float64).round(3))
        details = {
            "contexts": table.group_by("context").agg(means).sort("context"),
            "people": users.join(diversities, on="user", maintain_order="left"),
        }
        return Scores(pl.DataFrame(summary), details)


def _needs(earlier: Tweetonomy, later: Tweetonomy) -> Iterator[Need]:
    """In each of the paper's contexts, the commonest entities that are in enough posts of both periods."""
    for context in PAPER_CONTEXTS:
        before, after = (
            Counter(dict(zip(data.facets[context[0]].names, data.facets[context[0]].present.sum(axis=1), strict=True)))
            for data in (earlier, later)
        )
        lasting = [name for name, count in before.most_common() if min(count, after[name]) >= LEAST_POSTS]
        yield from ((context, name) for name in lasting[:ENTITIES_A_CONTEXT])


def _associated(data: Tweetonomy, need: Need) -> set[str]:
    """The words in two or more of the entity's posts, and in more of them than chance explains (Fisher's test)."""
    members, present = data.facets[need[0][0]].only([need[1]]).present.sum(axis=0), data.keywords.present
    together = present @ members
    rows = np.flatnonzero(together >= 2)
    chances = hypergeom.sf(together[rows] - 1, len(members), present.sum(axis=1)[rows], members.sum())
    return {data.keywords.names[row] for row in rows[chances < SIGNIFICANCE]} - set(tokens(need[1]))


def _scored(user: str, need: Need, rankers: Rankers, relevant: set[str]) -> dict[str, Any]:
    precisions = {method: average_precision(rankers.rank(method, *need), relevant, PLACES) for method in METHODS}
    return {"user": user, "context": "-".join(need[0]), **precisions}
