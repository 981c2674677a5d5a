"""Records of any kind in the graph, each tied to the loads that brought it.

A stored record is what its loads say of it together: their versions, from the oldest file to the newest, are combined
by the kind's rule. Where a version differs from the result, the difference is kept in the record's `versions`. So
taking a load back leaves exactly what the other loads would have stored. A record that an analyst has `revised` keeps
what the analyst made of it.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial, reduce
from pkgutil import resolve_name

from neo4j.spatial import WGS84Point

from graphkb.core.types import Row
from graphkb.store.additions import carry_additions
from graphkb.store.fingerprints import losing, record_digest, unsettle
from graphkb.store.graph import Graph, Run
from graphkb.store.records import RecordKind
from graphkb.store.results import strip_results

_RECORDS_A_TRANSACTION = 5000
_EPOCH = datetime.fromtimestamp(0, UTC)
Carry = Callable[[str, Callable[[], list[tuple[Row, Row]]]], None]
"""Is given a user, and a function that reads what their records have said and will say."""
Loads = Mapping[str | None, Collection[str]]
"""The ids of some loads for each user, or under None for the records that belong to nobody."""


@dataclass
class Stored:
    """A record in the graph. Times are milliseconds since 1970, and a position is a list of latitude and longitude."""

    element: str
    user: str | None
    key: str
    content: Row
    versions: dict[str, Row]
    """What each of its loads says, in the order of loading."""
    revised: bool
    digest: int | None


class Records:
    """Writes one kind. `dates` has, for each load, when its file was saved."""

    def __init__(self, graph: Graph, kind: RecordKind, dates: Mapping[str, int]) -> None:
        self._graph, self._kind, self._dates = graph, kind, dates
        self._key, self._combine = resolve_name(str(kind.key)), resolve_name(kind.combine)

    def add(self, records: Iterable[Row], load: str) -> tuple[int, int]:
        """Store a load's records in one transaction, and return how many are new and how many have changed."""
        kind, keyed = self._kind, dict[str, Row]()
        for record in records:
            key = record["key"] = self._key(record)
            keyed[key] = self._combine(keyed[key], record) if key in keyed else record
        for record in keyed.values():
            record["digest"] = record_digest(kind, record)

        def work(run: Run) -> tuple[int, int]:
            pairs = [[key, record["digest"]] for key, record in keyed.items()]
            (found,) = run("ingest/records/join", label=kind.label, records=pairs, load=load)
            known, changed = set(found["keys"]), []
            for stored in self._read(run, found["different"]):
                said = {name: keyed[stored.key].get(name) for name in kind.content}
                if stored.revised and load not in stored.versions:
                    stricter = self._combine(stored.content, said)
                    stored.content |= {name: stricter[name] for name in kind.privacy}
                stored.versions[load] = self._combine(stored.versions.get(load, said), said)
                changed.append(stored)
            fresh = [record for key, record in keyed.items() if key not in known]
            self._create(run, fresh, load)
            return len(fresh), len(self._update(run, changed))

        return self._graph.transaction(work)

    def take_back(self, loads: Loads, heirs: Collection[str] = (), carry: Carry | None = None) -> int:
        """Take loads out of records, and return how many no other load had brought.

        What analysts added to those moves to the matching records of the loads `heirs`. Before that, `carry` is told
        what each of a user's records has said, and what it or its match will say.
        """
        owned, successors = self._elements(loads), dict[str, Stored]()
        for user, elements in owned.items() if heirs else ():
            successors |= self._successors(user, elements, loads[user], heirs)
            if carry and user:
                carry(user, partial(self._succession, elements, loads[user], successors))
        owners = {element: user for user, elements in owned.items() for element in elements}

        def users(elements: list[str]) -> set[str]:
            return {user for element in elements if (user := owners[element])}

        def work(some: list[str], run: Run) -> int:
            records = [_without(stored, loads[owners[stored.element]]) for stored in self._read(run, some)]
            gone = [stored.element for stored in records if not stored.versions]
            if changed := self._update(run, [stored for stored in records if stored.versions]):
                losing(run, self._kind, users(changed))
                strip_results(run, changed)
            pairs = [[each, successors[each].element] for each in gone if each in successors]
            carry_additions(run, self._kind.label, pairs)
            self.delete(run, gone, users(gone))
            return len(gone)

        return sum(self._graph.transaction(partial(work, some)) for some in _parts(list(owners)))

    def move(self, old: str, new: str) -> None:
        """Give one user's records to another. One that the other has already joins theirs."""

        def work(some: list[str], run: Run) -> None:
            records = self._read(run, some)
            for stored in records:
                # A key may cover its user's name, and loading the same file for the new user must add nothing.
                stored.key = self._key(stored.content | {"user": new})
            found = run("ingest/records/by_key", label=self._kind.label, keys=[stored.key for stored in records])
            others = sorted({row["element"] for row in found} - set(some))
            heirs, gone = {stored.key: stored for stored in self._read(run, others)}, []
            for stored in records:
                if (heir := heirs.setdefault(stored.key, stored)) is not stored:
                    heir.content = self._combine(stored.content, heir.content)
                    heir.revised |= stored.revised
                    heir.versions = stored.versions | heir.versions
                    gone.append([stored.element, heir.element])
            carry_additions(run, self._kind.label, gone)
            run("ingest/records/delete", elements=[element for element, _ in gone])
            self._update(run, list(heirs.values()))
            run("ingest/records/give", link=self._kind.link, elements=some, user=new)
            unsettle(run, self._kind, [old, new], removed=True)

        for some in _parts(self._elements({old: None}).get(old, [])):
            self._graph.transaction(partial(work, some))

    def confine(self, user: str, outside: list[str], overlong: Mapping[str, int]) -> None:
        """Delete a user's records that are `outside` a window, and give each that is `overlong` its last moment."""

        def shorten(some: list[str], run: Run) -> None:
            records = self._read(run, some)
            for stored in records:
                for said in (stored.content, *stored.versions.values()):
                    said["end"] = said["end"] and min(said["end"], overlong[stored.element])
            losing(run, self._kind, [user])
            self._update(run, records)

        for some in _parts(outside):
            self._graph.transaction(partial(self.delete, elements=some, users=[user]))
        for some in _parts(list(overlong)):
            self._graph.transaction(partial(shorten, some))

    def delete(self, run: Run, elements: list[str], users: Collection[str]) -> None:
        """Delete records of these users, with every result that hangs on them."""
        if elements:
            losing(run, self._kind, users)
            unsettle(run, self._kind, users, removed=True)
            run("ingest/records/delete", elements=elements)

    def _elements(self, loads: Mapping[str | None, Collection[str] | None]) -> dict[str | None, list[str]]:
        """For each user who has any, the records that their loads brought. None stands for every load."""
        query = "ingest/records/of_users" if self._kind.personal else "ingest/records/of_nobody"
        owners = [[user, None if ids is None else list(ids)] for user, ids in loads.items()]
        rows = self._graph.read(query, owners=owners, **self._kind.parameters)
        return {row["user"]: row["elements"] for row in rows}

    def _read(self, run: Run, elements: Sequence[str]) -> list[Stored]:
        kind, records = self._kind, []
        for row in (
            run("ingest/records/read", elements=elements, columns=kind.content, link=kind.link) if elements else ()
        ):
            content, differences = dict(zip(kind.content, row["content"], strict=True)), json.loads(row["versions"])
            versions = {load: content | differences.get(load, {}) for load in row["loads"]}
            records.append(
                Stored(row["element"], row["user"], row["key"], content, versions, row["revised"], row["digest"])
            )
        return records

    def _create(self, run: Run, records: list[Row], load: str) -> None:
        groups: dict[str | None, list[Row]] = defaultdict(list)
        for record in records:
            groups[record.get("user")].append({name: value for name, value in record.items() if value is not None})
        if groups:
            by_user = [{"user": user, "records": some} for user, some in groups.items()]
            (made,) = run(f"ingest/records/create_{self._kind.name}", groups=by_user, load=load)
            self._changed(run, made["elements"], groups)

    def _update(self, run: Run, records: list[Stored]) -> list[str]:
        """Store what each record's versions now come to. Returns those that say something else than before."""
        kind, rows, changed = self._kind, [], []
        for stored in records:
            content, differences = self._combined(stored), {}
            if not stored.revised:
                for load, said in stored.versions.items():
                    if other := {name: value for name, value in said.items() if value != content[name]}:
                        differences[load] = other
            values = {
                "key": stored.key,
                "digest": record_digest(kind, content | {"key": stored.key}),
                "loads": list(stored.versions) or None,
                "versions": json.dumps(differences, sort_keys=True) if differences else None,
                "revised": stored.revised or None,
            }
            if values["digest"] != stored.digest:
                values |= {name: _native(kind.types[name], value) for name, value in content.items()}
                changed.append(stored)
            rows.append([stored.element, values])
        if rows:
            run("ingest/records/update", rows=rows)
        if elements := [stored.element for stored in changed]:
            self._changed(run, elements, [stored.user for stored in changed])
        return elements

    def _combined(self, stored: Stored) -> Row:
        if stored.revised or not stored.versions:
            return stored.content
        in_order = sorted(stored.versions, key=lambda load: self._dates.get(load, 0))
        return reduce(self._combine, map(stored.versions.__getitem__, in_order))

    def _changed(self, run: Run, elements: list[str], users: Iterable[str | None]) -> None:
        unsettle(run, self._kind, {user for user in users if user})
        if self._kind.marks:
            run(f"store/records/mark_{self._kind.name}", elements=elements)

    def _successors(
        self, user: str | None, elements: list[str], loads: Collection[str], heirs: Collection[str]
    ) -> dict[str, Stored]:
        """For each record that only `loads` brought, the one that a corrected reading has stored in its place."""
        kind, pairs = self._kind, dict[str, Stored]()
        if not (heirs and elements and kind.known_by):
            return pairs
        old, new = map(
            self._read_all, (elements, sorted(set(self._elements({user: heirs}).get(user, ())) - set(elements)))
        )
        old = [stored for stored in old if stored.versions.keys() <= set(loads)]
        for records in (old, new):
            records.sort(key=lambda stored: stored.content[str(kind.time)] or 0)
        for column in kind.known_by:
            taken, waiting = {stored.element for stored in pairs.values()}, defaultdict(list)
            for stored in reversed(new):
                if stored.element not in taken and stored.content[column]:
                    waiting[repr(stored.content[column])].append(stored)
            for stored in old:
                if stored.element not in pairs and (candidates := waiting[repr(stored.content[column])]):
                    pairs[stored.element] = candidates.pop()
        return pairs

    def _succession(
        self, elements: list[str], loads: Collection[str], successors: Mapping[str, Stored]
    ) -> list[tuple[Row, Row]]:
        pairs = []
        for stored in self._read_all(elements):
            said = [stored.content, *(version for load, version in stored.versions.items() if load in loads)]
            heir = successors.get(stored.element) or _without(stored, loads)
            pairs += [(old, self._combined(heir)) for old in said]
        return pairs

    def _read_all(self, elements: list[str]) -> list[Stored]:
        parts = (self._graph.transaction(partial(self._read, elements=part), False) for part in _parts(elements))
        return [stored for part in parts for stored in part]


def _without(stored: Stored, loads: Collection[str]) -> Stored:
    stored.versions = {load: said for load, said in stored.versions.items() if load not in loads}
    return stored


def _native(declared: str, value: object) -> object:
    if declared == "datetime" and isinstance(value, int):
        return _EPOCH + timedelta(milliseconds=value)
    return WGS84Point(value[::-1]) if declared == "point" and isinstance(value, list) else value


def _parts(elements: list[str]) -> Iterator[list[str]]:
    return (
        elements[start : start + _RECORDS_A_TRANSACTION] for start in range(0, len(elements), _RECORDS_A_TRANSACTION)
    )
