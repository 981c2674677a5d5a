"""The `ties` stage: replies between posts, and ties between people, into the graph."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import cast

from graphkb.core.batching import in_batches
from graphkb.core.hashing import key_of
from graphkb.core.settings import Settings
from graphkb.stages.ties.directory import Directory, network_of
from graphkb.stages.ties.interactions import interactions, unsure_pairs
from graphkb.stages.ties.rows import Addressing, Person, Target, Tie
from graphkb.store.graph import Run
from graphkb.store.stages import TIES
from graphkb.store.status import Fingerprint, Status, record_all
from graphkb.store.store import Store

_POSTS_A_BATCH = 30_000


def run(store: Store, settings: Settings, changed: Mapping[str, Fingerprint]) -> None:
    """Store the replies and ties of those who have changed, and of those whom that can concern."""
    graph = store.graph
    people = {row["user"]: row for row in cast(list[Person], graph.read("stages/ties/accounts", changed=list(changed)))}
    directory = Directory(people.values())
    users = {user: fingerprint._replace(output_hash=_entry(people[user])) for user, fingerprint in changed.items()}
    if others := {user: each._replace(output_hash=each.before) for user, each in Status(store).current(TIES).items()}:
        # Anyone may have mentioned a handle that is new. A post concerns only those who name its id.
        if all(each.output_hash == each.before for each in users.values()):
            others = {
                user: others[user]
                for user in graph.read("stages/ties/naming", users=list(users))[0]["users"]
                if user in others
            }
        graph.write("store/analysis/unrecord", users=list(others), stages=[TIES.name])
        users |= others
    with store.reporter.task("Finding ties", len(users)) as advance:
        for some in in_batches(users, _POSTS_A_BATCH, lambda user: people[user]["posts"] + 50):
            posts: dict[str, list[Addressing]] = {user: [] for user in some}
            for post in cast(list[Addressing], graph.read("stages/ties/posts", users=some)):
                post["reply_to"] = directory.post_id(network_of(post["source"]), post["reply_to"])
                posts[post["user"]].append(post)
            ids = {id for own in posts.values() for post in own for id in (post["reply_to"], post["repost_of"]) if id}
            by_id = defaultdict(list)
            for target in cast(list[Target], graph.read("stages/ties/targets", ids=list(ids))) if ids else ():
                by_id[target["id"]].append(target)
            pairs = [list(pair) for own in posts.values() for pair in unsure_pairs(own, by_id)]
            apart = defaultdict(set)
            for row in graph.read("stages/ties/shared_ids", pairs=pairs) if pairs else ():
                apart[row["user"]].add(row["other"])
            found = {user: interactions(user, own, directory, by_id, apart[user]) for user, own in posts.items()}
            graph.transaction(partial(_write, found, {user: users[user] for user in some}, people))
            advance(len(some))


def _entry(person: Person) -> str:
    """A hash of all that the directory has of a person."""
    accounts = sorted(str(sorted(account.items())) for account in person["accounts"])
    return key_of(person["user"], accounts, sorted(person["former"]), sorted(person["no_account"]))


def _write(
    found: Mapping[str, tuple[dict[str, str], list[Tie]]],
    users: Mapping[str, Fingerprint],
    entries: Mapping[str, Person],
    run: Run,
) -> None:
    people = [{"user": user, "parents": replies, "ties": ties} for user, (replies, ties) in found.items()]
    run("stages/ties/write_replies", people=people)
    run("stages/ties/write_ties", people=people)
    record_all(run, users)
    run("stages/ties/write_networks", people=[entries[user] for user in users])
