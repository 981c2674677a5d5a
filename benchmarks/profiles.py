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
from graphkb.stages.profiles.similarity import COMBINED, SHARES, combined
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

        means = mean_embeddings.MeanEmbeddings(store, TopicSettings())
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
                    lambda row, interests=interests: means.of(*halves[int(row)], interests.filter(user=row)),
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


def core(args):
    """With the `core` wiki."""
    accounts = pl.read_csv(args.data / "posts/accounts.csv").sort("user")
    users = accounts["user"].to_list()
    with core_home(args) as kb:
        kb.load(args.data / "posts/timelines.jsonl.gz")
        for kind in (COMBINED, "interests"):
            scores = score_matrix(kb.similar(by=kind, top=len(users)), users)
            show(kind, by_category(scores, accounts["category"].to_numpy()))


def little(args):
    """With the small wiki and 200 posts each: the default beside its parts, in 150 cohorts of 24 drawn by lot."""
    categories = dict(pl.read_csv(args.data / "posts/accounts.csv").iter_rows())
    timelines = pl.read_ndjson(args.data / "posts/timelines.jsonl.gz").sort("time").group_by("user")
    shares = {"default": SHARES, "meaning": (1, 0, 0), "topics": (0, 1, 0), "interests": (0, 0, 1)}
    for name, posts in (("last", timelines.tail(200)), ("first", timelines.head(200))):
        with fresh_home() as kb:
            posts.write_ndjson(file := kb.home.with_name("posts.jsonl"))
            kb.load(args.data / "wikipedia/simplewiki", file)
            topics, interests = kb.profile(), kb.profile(by="interests")
            means = {user: mean_embeddings.kept(kb._store, user) for user in categories}
        random, right = np.random.default_rng(0), {part: [] for part in shares}
        for _ in range(150):
            some = pl.col("user").is_in(random.choice(sorted(categories), 24, replace=False))
            for part, each in shares.items():
                compared = combined(topics.filter(some), interests.filter(some), means.get, each)
                scores, kinds = compared.score(range(24)), np.array([categories[user] for user in compared.users])
                np.fill_diagonal(scores, -np.inf)
                right[part] += list((kinds[scores.argmax(axis=1)] == kinds)[(kinds[:, None] == kinds).sum(axis=1) > 1])
        show(f"{name} 200 posts", "; ".join(f"{part} {np.mean(each):.2f}" for part, each in right.items()))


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
    arguments(__doc__, {"similarity": similarity, "core": core, "little": little, "cohort": cohort})
