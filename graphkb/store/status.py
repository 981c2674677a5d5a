"""Whose results are missing or out of date. Commands ask this often, so it imports nothing heavy."""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from graphkb.core.hashing import key_of
from graphkb.core.types import Row
from graphkb.store.news_windows import NewsWindows
from graphkb.store.records import NEWS, WIKI, RecordKind
from graphkb.store.stages import PROFILES, STAGES, Stage
from graphkb.store.store import Store

if TYPE_CHECKING:
    from graphkb.store.graph import Run

_UNSETTLED = "unsettled"


class Fingerprint(NamedTuple):
    """What one person's results of one stage were worked out from."""

    stage: str
    settings: str
    """As JSON."""
    input_hash: str

    def record(self, run: "Run", user: str) -> None:
        """Store it. Call this in the transaction that completes the stage for the user."""
        record_all(run, {user: self})


def record_all(run: "Run", fingerprints: Mapping[str, Fingerprint]) -> None:
    """Store several users' fingerprints, in the transaction that completes the stage for them."""
    run("store/analysis/record", rows=[each._asdict() | {"user": user} for user, each in fingerprints.items()])


def current_wiki(store: Store) -> Row | None:
    """Return the properties of the Wiki node, or None if there is none."""
    wiki: Row | None = store.graph.read("store/wiki")[0]["wiki"] if store.home.exists else None
    return wiki


def wiki_version(wiki: Row | None) -> str:
    """Return a text that changes with the wiki's content."""
    return f"{wiki['name']}:{wiki.get('digest')}" if wiki else "none"


class Status:
    """The state of the analysis at one moment, under the home's settings."""

    def __init__(self, store: Store) -> None:
        (state,) = store.graph.read("store/analysis/state")
        home, self._settings = store.home, store.home.settings()
        self._users: dict[str, Row] = {user["name"]: user for user in state["users"]}
        self._shared: Row = state["home"] | {WIKI.fingerprint: wiki_version(state["wiki"])}
        self._news_of = cache(NewsWindows(self._shared.get("news_by_day"), self._settings.topics.news_days).of_days)
        self._everyones = cache(self._of_everyone)
        self._chosen = {
            name: (json.dumps(stage.settings(home, self._settings), sort_keys=True), stage.files(home, self._settings))
            for name, stage in STAGES.items()
        }

    def stale(self, stage: Stage, only: str | None = None) -> dict[str, Fingerprint]:
        """Return the users whose results need working out, each with the fingerprint that those will then carry."""
        wanted = {user: self.fingerprint(stage, user) for user in self.concerned(stage, only)}
        return {user: each for user, each in wanted.items() if list(each) not in self._users[user]["fingerprints"]}

    def current(self, stage: Stage) -> dict[str, Fingerprint]:
        """Return the users whose results are up to date, each with their fingerprint."""
        stale = self.stale(stage)
        return {user: self.fingerprint(stage, user) for user in self.concerned(stage) if user not in stale}

    def ever_analysed(self, stage: Stage) -> set[str]:
        """Return the users who have results of a stage, whether or not those are up to date."""
        return {
            name
            for name in self.concerned(stage)
            if any(stage.name in each for each in self._users[name]["fingerprints"])
        }

    def stale_similarity(self) -> str | None:
        """Similarities depend on everyone. If those stored are out of date, return the hash that new ones carry."""
        wanted = key_of(self.current(PROFILES))
        return None if wanted == self._shared.get("similar_hash") else wanted

    def concerned(self, stage: Stage, only: str | None = None) -> list[str]:
        """Return the users who have data for a stage."""
        names = self._users if only is None else self._users.keys() & {only}
        return [name for name in names if any(self._of(kind, name) is not None for kind in stage.subjects)]

    def fingerprint(self, stage: Stage, user: str) -> Fingerprint:
        """Return the fingerprint that up-to-date results carry."""
        settings, files = self._chosen[stage.name]
        skipped = stage.skips(self._settings)
        records = [self._of(kind, user) for kind in stage.subjects + stage.reads if kind not in skipped]
        records += [self._everyones(stage.name)] if stage.cohort else []
        earlier = [tuple(self.fingerprint(needed, user)) for needed in stage.needs]
        return Fingerprint(stage.name, settings, key_of(stage.version, records, files, earlier))

    def _of_everyone(self, stage: str) -> str:
        subjects = STAGES[stage].subjects
        return key_of(*([name, *(self._of(kind, name) for kind in subjects)] for name in self.concerned(STAGES[stage])))

    def _of(self, kind: RecordKind, user: str) -> object:
        """The fingerprint of some records. While they are being changed, or after a crash in that, none fits."""
        holder = self._users[user] if kind.personal else self._shared
        if kind.name in holder.get(_UNSETTLED, ()) or kind.name in self._shared.get("edited", ()):
            return _UNSETTLED
        return self._news_of(self._users[user].get("post_days")) if kind is NEWS else holder.get(str(kind.fingerprint))


def note_if_stale(store: Store, stages: Iterable[Stage], user: str | None, consequence: str) -> set[str]:
    """Say so if results are missing or out of date, and return the users concerned."""
    status = Status(store)
    stale = {name for stage in stages for name in status.stale(stage, user)}
    if stale:
        who = repr(next(iter(stale))) if len(stale) == 1 else f"{len(stale):,} users"
        store.reporter.note(f"The analysis of {who} is missing or out of date, so {consequence}; run `analyze`.")
    return stale
