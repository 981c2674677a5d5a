"""Whose results are missing or out of date. Commands ask this often, so it imports nothing heavy."""

import dataclasses
import json
from typing import Any

from graphkb.core.hashing import key_of
from graphkb.core.settings import Settings
from graphkb.core.topic_sets import load_topic_set
from graphkb.stages.topics.category_graph import wiki_version
from graphkb.store.fingerprints import METHOD_VERSIONS, Fingerprint
from graphkb.store.store import Store
from graphkb.store.training_set import training_version

NEEDS = {"topics": (), "places": (), "profiles": ("topics", "places"), "concepts": ()}
"""The stages in order, each with those whose results it reads."""
_READS = {
    "topics": ("posts_digest",),
    "places": ("fixes_digest", "checkins_digest", "corrections_digest"),
    "profiles": ("posts_digest", "fixes_digest", "checkins_digest"),
    "concepts": ("posts_digest", "fixes_digest", "checkins_digest", "timezone"),
}


class Status:
    def __init__(self, store: Store, settings: Settings) -> None:
        (state,) = store.graph.read("store/analysis/state")
        self._users: dict[str, dict[str, Any]] = {user["name"]: user for user in state["users"]}
        topic_set = load_topic_set(settings.topics.set, store.home.path)
        chosen: dict[str, dict[str, Any]] = {
            "topics": dataclasses.asdict(settings.topics) | {"set": topic_set.name, "set_key": topic_set.key},
            "places": dataclasses.asdict(settings.places),
            "concepts": dataclasses.asdict(settings.concepts),
        }
        self._settings = {stage: json.dumps(chosen.get(stage, {}), sort_keys=True) for stage in NEEDS}
        news = state["home"].get("news_digest") if settings.topics.enrichment != "none" else None
        trained = training_version(store.home, topic_set) if settings.topics.method == "semantic" else None
        self._shared = {"topics": (wiki_version(state["wiki"]), news, trained), "concepts": wiki_version(state["wiki"])}
        self._similar_hash = state["home"].get("similar_hash")

    def stale(self, stage: str, only: str | None = None) -> dict[str, Fingerprint]:
        """The users whose results of a stage need working out, each with the fingerprint that those will then carry."""
        fingerprints = {user: self.fingerprint(stage, user) for user in self.concerned(stage, only)}
        return {
            user: fingerprint
            for user, fingerprint in fingerprints.items()
            if list(fingerprint) not in self._users[user]["fingerprints"]
        }

    def current(self, stage: str) -> dict[str, Fingerprint]:
        stale = self.stale(stage)
        return {user: self.fingerprint(stage, user) for user in self.concerned(stage) if user not in stale}

    def stale_similarity(self) -> str | None:
        """Similarities depend on everyone. If those stored are out of date, the hash that new ones will carry."""
        wanted = key_of(self.current("profiles"))
        return None if wanted == self._similar_hash else wanted

    def concerned(self, stage: str, only: str | None = None) -> list[str]:
        """The users who have data for a stage."""
        sources = _READS[stage][:1] if stage == "concepts" else _READS[stage]
        return [
            name
            for name, user in self._users.items()
            if only in (None, name) and any(user.get(source) is not None for source in sources)
        ]

    def fingerprint(self, stage: str, user: str) -> Fingerprint:
        own = [self._users[user].get(source) for source in _READS[stage]]
        earlier = [self.fingerprint(needed, user) for needed in NEEDS[stage]]
        return Fingerprint(
            stage, self._settings[stage], key_of(METHOD_VERSIONS[stage], own, self._shared.get(stage), earlier)
        )
