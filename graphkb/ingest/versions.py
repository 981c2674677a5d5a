"""Records of any kind in the graph, each tied to the loads that brought it.

A stored record is what its loads say of it together: their versions, from the oldest file to the newest, are combined
by the kind's rule. Where a version differs from the result, the difference is kept in the record's `versions`. So
taking a load back leaves exactly what the other loads would have stored. A record that an analyst has `revised` keeps
what the analyst made of it.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial, reduce
from pkgutil import resolve_name

from neo4j.spatial import WGS84Point

from graphkb.core.types import Row
from graphkb.store.additions import carry_additions
from graphkb.store.fingerprints import record_digest, unsettle
from graphkb.store.graph import Graph, Run
from graphkb.store.records import RecordKind

_RECORDS_A_TRANSACTION = 5000
_EPOCH = datetime.fromtimestamp(0, UTC)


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
            return len(fresh), self._update(run, changed)

        return self._graph.transaction(work)

    def take_back(self, user: str | None, loads: Collection[str], heirs: Collection[str] = ()) -> int:
        """Take loads out of one user's records, or out of nobody's, and return how many no other load had brought.

        What analysts added to those moves to the matching records of the loads `heirs`.
        """
        elements = self._elements(user, loads)
        successors = self._successors(user, elements, loads, heirs)

        def work(some: list[str], run: Run) -> int:
            records = self._read(run, some)
            for stored in records:
                stored.versions = {load: said for load, said in stored.versions.items() if load not in loads}
            gone = [stored.element for stored in records if not stored.versions]
            self._update(run, [stored for stored in records if stored.versions])
            carry_additions(run, self._kind.label, [[each, successors[each]] for each in gone if each in successors])
            self.delete(run, gone, [user] if user else [])
            return len(gone)

        return sum(self._graph.transaction(partial(work, some)) for some in _parts(elements))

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
            self.delete(run, [element for element, _ in gone], [old])
            self._update(run, list(heirs.values()))
            run("ingest/records/give", link=self._kind.link, elements=some, user=new)
            unsettle(run, self._kind, [old, new], removed=True)

        for some in _parts(self._elements(old, None)):
            self._graph.transaction(partial(work, some))

    def confine(self, user: str, outside: list[str], overlong: list[str], until: datetime | None) -> None:
        """Delete a user's records that are `outside` a window, and end those that are `overlong` at its end."""

        def shorten(some: list[str], last: int, run: Run) -> None:
            records = self._read(run, some)
            for said in (said for stored in records for said in (stored.content, *stored.versions.values())):
                said["end"] = said["end"] and min(said["end"], last)
            self._update(run, records)

        for some in _parts(outside):
            self._graph.transaction(partial(self.delete, elements=some, users=[user]))
        for some in _parts(overlong) if until else ():
            self._graph.transaction(partial(shorten, some, ((until or _EPOCH) - _EPOCH) // timedelta(milliseconds=1)))

    def delete(self, run: Run, elements: list[str], users: Iterable[str]) -> None:
        """Delete records of these users, with every result that hangs on them."""
        if elements:
            unsettle(run, self._kind, users, removed=True)
            run("ingest/records/delete", elements=elements)

    def _elements(self, user: str | None, loads: Collection[str] | None) -> list[str]:
        query = "ingest/records/of_nobody" if user is None else "ingest/records/of_user"
        rows = self._graph.read(query, user=user, loads=loads and list(loads), **self._kind.parameters)
        return list(rows[0]["elements"])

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

    def _update(self, run: Run, records: list[Stored]) -> int:
        """Store what each record's versions now come to. Returns how many say something else than before."""
        kind, rows, changed = self._kind, [], []
        for stored in records:
            content, differences = stored.content, {}
            if stored.versions and not stored.revised:
                in_order = sorted(stored.versions, key=lambda load: self._dates.get(load, 0))
                content = reduce(self._combine, map(stored.versions.__getitem__, in_order))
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
        if changed:
            self._changed(run, [stored.element for stored in changed], [stored.user for stored in changed])
        return len(changed)

    def _changed(self, run: Run, elements: list[str], users: Iterable[str | None]) -> None:
        unsettle(run, self._kind, {user for user in users if user})
        if self._kind.marks:
            run(f"store/records/mark_{self._kind.name}", elements=elements)

    def _successors(
        self, user: str | None, elements: list[str], loads: Collection[str], heirs: Collection[str]
    ) -> dict[str, str]:
        """For each record that only `loads` brought, the one that a corrected reading has stored in its place."""
        kind, pairs = self._kind, dict[str, str]()
        if not (heirs and elements and kind.known_by):
            return pairs
        old, new = (
            [
                each
                for part in _parts(some)
                for each in self._graph.transaction(partial(self._read, elements=part), False)
            ]
            for some in (elements, sorted(set(self._elements(user, heirs)) - set(elements)))
        )
        old = [stored for stored in old if stored.versions.keys() <= set(loads)]
        for records in (old, new):
            records.sort(key=lambda stored: stored.content[str(kind.time)] or 0)
        for column in kind.known_by:
            taken, waiting = set(pairs.values()), defaultdict(list)
            for stored in reversed(new):
                if stored.element not in taken and stored.content[column]:
                    waiting[repr(stored.content[column])].append(stored.element)
            for stored in old:
                if stored.element not in pairs and (candidates := waiting[repr(stored.content[column])]):
                    pairs[stored.element] = candidates.pop()
        return pairs


def _native(declared: str, value: object) -> object:
    if declared == "datetime" and isinstance(value, int):
        return _EPOCH + timedelta(milliseconds=value)
    return WGS84Point(value[::-1]) if declared == "point" and isinstance(value, list) else value


def _parts(elements: list[str]) -> Iterator[list[str]]:
    return (
        elements[start : start + _RECORDS_A_TRANSACTION] for start in range(0, len(elements), _RECORDS_A_TRANSACTION)
    )
