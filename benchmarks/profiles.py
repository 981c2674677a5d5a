"""Similarity of the accounts by each profile, and the time of the centralities and of a large cohort."""

import shutil

import numpy as np
import polars as pl
from common import analysed_home, arguments, command, core_home, fresh_home, show, timed
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score

from graphkb.core.settings import TopicSettings
from graphkb.read.interests import STORED_INTERESTS
from graphkb.read.selection import Selection
from graphkb.stages.profiles import mean_embeddings
from graphkb.stages.profiles.cosines import Vectors
from graphkb.stages.profiles.kinds import KINDS, terms
from graphkb.stages.profiles.similarity import COMBINED, combined
from graphkb.store.stages import STAGES
from graphkb.store.status import Status

CENTRALITIES = [kind for kind in KINDS if kind.startswith(("strength", "eigenvector", "betweenness"))]


def score_matrix(found, users):
    scores = np.zeros((len(users), len(users)))
    for user, other, score in found.select("user", "other", "score").iter_rows():
        scores[users.index(user), users.index(other)] = score
    return scores


def by_category(scores, categories):
    np.fill_diagonal(scores, -np.inf)
    same, pairs = categories[:, None] == categories, np.triu_indices(len(scores), 1)
    right = (categories[scores.argmax(axis=1)] == categories)[same.sum(axis=1) > 1]
    return f"{right.sum()} of {len(right)}, AUC {roc_auc_score(same[pairs], scores[pairs]):.3f}"


def by_halves(scores):
    """Rows and columns alternate between an account's earlier and later half."""
    return f"{(scores[::2, 1::2].argmax(axis=1) == np.arange(len(scores) // 2)).sum()} of {len(scores) // 2}"


def similarity(args):
    accounts = pl.read_csv(args.data / "posts/accounts.csv").sort("user")
    users, categories = accounts["user"].to_list(), accounts["category"].to_numpy()
    with analysed_home(args) as kb:
        store = kb._store
        shutil.rmtree(store.home.user_path(users[0]) / "profiles", ignore_errors=True)
        posts = {user: Selection().posts(store, user) for user in users}
        near = min(users, key=lambda user: abs(len(posts[user]) - 3200))
        seconds = timed(lambda: [terms(store, near, kind) for kind in CENTRALITIES])[1]
        show(f"all centralities of {near}, {len(posts[near]):,} posts", f"{seconds:.1f} s")
        for user in users:
            shutil.rmtree(store.home.user_path(user) / "profiles", ignore_errors=True)
        show(
            "all centralities of all users", f"{timed(lambda: [kb.profile(by=kind) for kind in CENTRALITIES])[1]:.0f} s"
        )

        halves = [
            (user, part)
            for user in users
            for half in [len(posts[user]) // 2]
            for part in (posts[user][:half], posts[user][half:])
        ]

        def of_halves(kind):
            return pl.concat(
                terms(store, user, kind, part).with_columns(user=pl.lit(f"{row:03}"))
                for row, (user, part) in enumerate(halves)
            )

        for kind in [COMBINED, *KINDS]:
            found = kb.similar(by=kind, top=len(users))
            if found.is_empty():
                show(kind, "no profiles")
                continue
            scores = score_matrix(found, users)
            if kind == COMBINED:
                interests = of_halves("interests").group_by("user").head(STORED_INTERESTS)
                compared = combined(
                    of_halves("topics"),
                    interests,
                    lambda row, interests=interests: mean_embeddings.mean_embeddings(
                        store, *halves[int(row)], interests.filter(user=row), TopicSettings()
                    ),
                )
                kept, score = [int(row) for row in compared.users], compared.score
            else:
                vectors = Vectors.of(of_halves(kind))
                kept, score = [int(row) for row in vectors.users], vectors.scorer(False)
            split = np.zeros((len(halves), len(halves)))
            split[np.ix_(kept, kept)] = score(list(range(len(kept))))
            show(kind, f"{by_category(scores, categories)}; halves {by_halves(split)}")

    def tf_idf(parts):
        matrix = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(
            " ".join(part["text"]) for part in parts
        )
        return (matrix @ matrix.T).toarray()

    show(
        "TF-IDF of all posts",
        f"{by_category(tf_idf(posts.values()), categories)}; halves {by_halves(tf_idf(part for _, part in halves))}",
    )


def interests(args):
    """With the `core` wiki: the first ten of 15 accounts that are drawn by lot, to be read, and the similarity."""
    accounts = pl.read_csv(args.data / "posts/accounts.csv").sort("user")
    users = accounts["user"].to_list()
    with core_home(args) as kb:
        kb.load(args.data / "posts/timelines.jsonl.gz")
        for user in np.random.default_rng(0).choice(users, 15, replace=False):
            show(user, "; ".join(kb.profile(str(user), by="interests", top=10)["term"]))
        for kind in (COMBINED, "interests"):
            show(
                kind,
                by_category(score_matrix(kb.similar(by=kind, top=len(users)), users), accounts["category"].to_numpy()),
            )


def cohort(args):
    """Generated users whose profiles are in place, as after `analyze`: the similarity itself is what is timed."""
    random, size = np.random.default_rng(0), int(10_000 * args.scale)
    with fresh_home() as kb:
        store = kb._store
        file = kb.home.with_name("posts.csv")
        pl.DataFrame({"user": [f"u{number:05}" for number in range(size)]}).with_columns(
            time=pl.lit("2024-01-01"), text=pl.lit("jazz")
        ).write_csv(file)
        kb.load(file)
        kb.analyze("clock")
        kb.analyze("topics")
        status, names = Status(store), kb.classifier().topics

        def place(run, users):
            for user in users:
                weights = random.dirichlet(np.full(len(names), 0.3))
                topics = [
                    {"term": name, "weight": weight / weights.max(), "posts": 1}
                    for name, weight in zip(names, weights.tolist(), strict=True)
                ]
                run(
                    "stages/profiles/write_interests", user=user, topics=topics, categories=[], interests=[], phrases={}
                )
                mean_embeddings.keep(store, user, random.normal(size=(2, 384)).astype(np.float32))
                status.fingerprint(STAGES["profiles"], user).record(run, user)

        users = store.users()
        for start in range(0, size, 500):
            store.graph.transaction(lambda run, start=start: place(run, users[start : start + 500]))
        show(
            f"{size:,} users: work out, store and print the 10 nearest of each",
            command(kb.home, "similar", "--top", 10, "--format", "csv"),
        )
        show("stored", kb.query("RETURN COUNT { ()-[:SIMILAR_TO]->() } AS links").rows[0])


if __name__ == "__main__":
    arguments(__doc__, {"similarity": similarity, "interests": interests, "cohort": cohort})
