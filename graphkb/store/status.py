"""Whose results are missing or out of date. Commands ask this often, so it imports nothing heavy."""

import json
import uuid
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from graphkb.core.hashing import key_of
from graphkb.core.times import local_moment
from graphkb.core.types import Row, Wiki
from graphkb.store.records import WIKI, RecordKind
from graphkb.store.stages import STAGES, Grain, Stage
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
    output_hash: str | None = None
    """A hash of the results, where the stage gives one. While it stays the same, later stages stay up to date."""
    before: str | None = None
    """The `output_hash` of the results that are stored now, however old. None if there are none."""

    def record(self, run: "Run", user: str) -> None:
        """Store it. Call this in the transaction that completes the stage for the user."""
        record_all(run, [(user, self)])


def record_all(run: "Run", fingerprints: Mapping[str, Fingerprint] | Iterable[tuple[str, Fingerprint]]) -> None:
    """Store several fingerprints, in the transaction that completes their stages for their users."""
    pairs = fingerprints.items() if isinstance(fingerprints, Mapping) else fingerprints
    run("store/analysis/record", rows=[each._asdict() | {"user": user} for user, each in pairs])


def current_wiki(store: Store) -> Wiki | None:
    """Return the properties of the Wiki node, or None if there is none."""
    wiki: Wiki | None = store.graph.read("store/wiki")[0]["wiki"] if store.home.exists else None
    return wiki


def wiki_version(wiki: Wiki | None) -> str:
    """Return a text that changes with the wiki's content."""
    return f"{wiki['name']}:{wiki.get('digest')}" if wiki else "none"


class Status:
    """The state of the analysis, under the home's settings: of everyone, or `only` of one user."""

    def __init__(self, store: Store, only: str | None = None) -> None:
        self._store, self._users = store, dict[str, Row]()
        self._stale: dict[tuple[str, str], bool] = {}
        self._only = None if only is None else [only]
        self.refresh()
        home, settings = store.home, store.home.settings()
        self._in_use = {name for name, stage in STAGES.items() if stage.in_use(home)}
        self._settings: dict[str, str] = {}
        self.bases: dict[str, str] = {}
        """For each stage, a hash of its method, its settings and the wiki, and of those of the stages that it needs."""
        for name, stage in STAGES.items():
            self._settings[name] = json.dumps(stage.settings(home, settings), sort_keys=True)
            own = (stage.version, self._settings[name], stage.files(home, settings))
            wiki = self._of(WIKI, "") if WIKI in stage.reads else None
            self.bases[name] = key_of(name, *own, wiki, *(self.bases[needed.name] for needed in stage.needs))

    def refresh(self, users: Collection[str] | None = None) -> None:
        """Read again what is stored of some users, or of all."""
        (state,) = self._store.graph.read("store/analysis/state", users=self._only if users is None else list(users))
        for user in state["users"]:
            self._users[user["name"]] = user | {"analysed": {name: hashes for name, *hashes in user["analysed"]}}
        self._shared: Row = state["home"] | {WIKI.fingerprint: wiki_version(state["wiki"])}
        self._stale.clear()

    def assume(self, user: str, done: Fingerprint) -> bool:
        """Go on as if a fingerprint were stored already, and say whether it is another than the one that is."""
        analysed, hashes = self._users[user]["analysed"], [done.input_hash, done.output_hash or done.input_hash]
        before, analysed[done.stage] = analysed.get(done.stage), hashes
        self._stale.clear()
        return bool(before != hashes)

    def stale(self, stage: Stage, only: str | None = None) -> list[str]:
        """Return the users whose results are not known to be up to date. A cohort's are so for all or for none."""
        if stage.grain is Grain.COHORT:
            return self.concerned(stage, only) * any(self._is_stale(stage, user) for user in self.concerned(stage))
        return [user for user in self.concerned(stage, only) if self._is_stale(stage, user)]

    def due(self, stage: Stage, only: str | None = None) -> dict[str, Fingerprint]:
        """Return the users whom a stage can work on now, each with the fingerprint that their results will carry."""
        users = self.concerned(stage, None if stage.grain is Grain.COHORT else only)
        ready = (user for user in users if not any(self._is_stale(needed, user) for needed in stage.needs))
        return {user: self.fingerprint(stage, user) for user in ready if self._is_stale(stage, user)}

    def current(self, stage: Stage) -> dict[str, Fingerprint]:
        """Return the users whose own results are up to date, each with their fingerprint."""
        return {
            user: self.fingerprint(stage, user) for user in self.concerned(stage) if not self._is_stale(stage, user)
        }

    def readable(self, stage: Stage) -> dict[str, Fingerprint]:
        """Return the users who have results. Where those are out of date, no other fingerprint equals theirs."""
        current = self.current(stage)
        return {
            user: current.get(user) or self.fingerprint(stage, user)._replace(input_hash=uuid.uuid4().hex)
            for user in sorted(self.ever_analysed(stage))
        }

    def ever_analysed(self, stage: Stage) -> set[str]:
        """Return the users who have results of a stage, whether or not those are up to date."""
        return {name for name in self.concerned(stage) if stage.name in self._users[name]["analysed"]}

    def concerned(self, stage: Stage, only: str | None = None) -> list[str]:
        """Return the users who have data for a stage."""
        names = self._users if only is None else self._users.keys() & {only}
        return [name for name in names if self._concerns(stage, name)]

    def fingerprint(self, stage: Stage, user: str) -> Fingerprint:
        """Return the fingerprint that up-to-date results carry, once the stages that this one needs are up to date."""
        records = [self._of(kind, user) for kind in stage.subjects + stage.reads]
        earlier = [self._stored(needed, user)[1] for needed in stage.needs if self._concerns(needed, user)]
        inputs = key_of(self.bases[stage.name], records, earlier)
        return Fingerprint(stage.name, self._settings[stage.name], inputs, before=self._stored(stage, user)[1])

    def _is_stale(self, stage: Stage, user: str) -> bool:
        if (stage.name, user) not in self._stale:
            self._stale[stage.name, user] = self._concerns(stage, user) and (
                any(self._is_stale(needed, user) for needed in stage.needs)
                or self.fingerprint(stage, user).input_hash != self._stored(stage, user)[0]
            )
        return self._stale[stage.name, user]

    def _concerns(self, stage: Stage, user: str) -> bool:
        return stage.name in self._in_use and any(self._of(kind, user) is not None for kind in stage.subjects)

    def _stored(self, stage: Stage, user: str) -> list[str | None]:
        return list(self._users[user]["analysed"].get(stage.name, (None, None)))

    def _of(self, kind: RecordKind, user: str) -> object:
        """The fingerprint of some records. While they are being changed, or after a crash in that, none fits."""
        holder = self._users[user] if kind.personal else self._shared
        if kind.name in holder.get(_UNSETTLED, ()) or kind.name in self._shared.get("edited", ()):
            return _UNSETTLED
        return holder.get(str(kind.fingerprint))


def note_if_stale(store: Store, stages: Iterable[Stage], user: str | None, consequence: str) -> set[str]:
    """Say so if results are missing or out of date, and return the users whose results are not to be read."""
    if store.stored:
        return note_age(store, stages, user)
    status = Status(store, user)
    stale = {name for stage in stages for name in status.stale(stage, user)}
    if stale:
        store.reporter.note(
            f"The analysis of {_named(stale)} is missing or out of date, so {consequence}; run `analyze`."
        )
    return stale


def note_age(store: Store, stages: Iterable[Stage], user: str | None) -> set[str]:
    """Say how old the stored results are that are out of date, and return the users who have none."""
    stages = list(stages)
    status = Status(store, None if any(stage.grain is Grain.COHORT for stage in stages) else user)
    stale = {stage.name: set(status.stale(stage, user)) for stage in stages}
    missing = {name for stage in stages for name in stale[stage.name] - status.ever_analysed(stage)}
    if old := set().union(*stale.values()) - missing:
        since = worked_out(store, old, [name for name in stale if stale[name] & old])
        age = f", and date from {since}" if since else ""
        store.reporter.note(f"The stored results of {_named(old)} are out of date{age}; `analyze` renews them.")
    if missing:
        store.reporter.note(f"Results of {_named(missing)} are not stored, and so are left out; run `analyze`.")
    return missing


def worked_out(store: Store, users: Collection[str], stages: Collection[str]) -> str | None:
    """Return when the oldest of these users' results of these stages was stored, if that is known."""
    (oldest,) = store.graph.read("store/analysis/oldest", users=list(users), stages=list(stages))
    return None if oldest["time"] is None else local_moment(oldest["time"])


def _named(users: Collection[str]) -> str:
    return repr(next(iter(users))) if len(users) == 1 else f"{len(users):,} users"
