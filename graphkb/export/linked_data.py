"""Profiles as linked data. There are no blank nodes, so the same data always gives the same triples."""

import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from rdflib import Graph, Literal, URIRef
from rdflib.namespace import DCTERMS, FOAF, GEO, PROV, RDF, RDFS, SKOS, XSD
from rdflib.term import Node

from graphkb.core import credit
from graphkb.core.errors import GraphkbError
from graphkb.core.hashing import key_of
from graphkb.core.topic_sets import BUILT_IN, load_topic_set
from graphkb.core.types import Row, Wiki
from graphkb.export.profiles import Profile
from graphkb.export.rdf import GKB, SIOC, WI, WO, new_graph
from graphkb.store.status import current_wiki
from graphkb.store.store import Store
from graphkb_loaders.wikipedia.titles import category_iri, page_iri

DEFAULT_BASE = "urn:graphkb:data/"
_DBPEDIA_WIKIS = ("enwiki", "dbpedia")
"""DBpedia is made from English Wikipedia. Another wiki's category may not be in it, even if it is in English."""
_WIKIDATA = "http://www.wikidata.org/entity/"


class LinkedData:
    """Describes profiles. The description of each is complete by itself."""

    def __init__(self, store: Store, base: str | None = None) -> None:
        base = base or DEFAULT_BASE
        if not re.fullmatch(r'[A-Za-z][\w+.-]*:[^\s<>"{}|\\^`]+', base):
            raise GraphkbError(f"the base {base!r} is not an absolute IRI, such as https://example.org/study/")
        self.base = base if base.endswith(("/", "#")) else base + "/"
        self._store = store
        self._topics = {row["topic"]: row for row in store.graph.read("read/topic_tree", codebook=None)}
        self._wiki = current_wiki(store) or Wiki(name="")
        self._in_dbpedia = self._wiki.get("name") in _DBPEDIA_WIKIS

    def iri(self, *parts: str) -> URIRef:
        """Return the IRI under the base that has these parts as its path."""
        # A segment of dots alone would be taken for a step up the path.
        segments = (quote(part, safe="") if part.strip(".") else part.replace(".", "%2E") for part in parts)
        return URIRef(self.base + "/".join(segments))

    def describe(self, profiles: Iterable[Profile]) -> Graph:
        """Return one RDF graph of these people."""
        graph = new_graph()
        for profile in profiles:
            self._person(graph, profile)
        return graph

    def _person(self, graph: Graph, profile: Profile) -> None:
        user = profile.user
        person = self.iri("user", user)
        _add(graph, person, FOAF.Person, {FOAF.name: Literal(user)})
        unknown: list[Row] = [{"key": "posts", "handle": user, "source": None}] if profile.has_posts else []
        for account in profile.accounts or unknown:
            node = self.iri("user", user, "account", account["key"])
            named = {FOAF.accountName: _text(account["handle"]), GKB.network: _text(account["source"])}
            _add(graph, node, SIOC.UserAccount, {SIOC.account_of: person, **named})
            graph.add((person, FOAF.account, node))
        for name, value in profile.attributes.items():
            if value is not None:
                node = self.iri("user", user, "attribute", name)
                _add(graph, node, GKB.Attribute, {RDFS.label: Literal(name), RDF.value: Literal(value)})
                graph.add((person, GKB.attribute, node))
        self._interests(graph, profile)
        for theme in profile.themes:
            self._theme(graph, profile, theme)
        for place in profile.places:
            self._place(graph, profile, place)
        for leg in profile.legs:
            self._leg(graph, profile, leg)

    def _interests(self, graph: Graph, profile: Profile) -> None:
        for row in profile.topics:
            node = self._interest(graph, profile, ("topic", row["term"]), self._topic(graph, row["term"]), row)
            for post in (post for post in profile.evidence if post["topic"] == row["term"]):
                self._quote(graph, profile, post, node, self._topic(graph, row["term"]))
        titles = [row["term"] for row in profile.categories]
        above = {row["title"]: row["topics"] for row in self._store.graph.read("read/topics_above", titles=titles)}
        for row in profile.categories:
            category = self._page(graph, "category", row)
            for topic in above.get(row["term"], ()):
                graph.add((category, SKOS.broader, self._topic(graph, topic)))
            self._interest(graph, profile, ("category", row["term"].replace(" ", "_")), category, row)
        for row in profile.interests:
            page, kind = self._page(graph, row["kind"], row), row["kind"].replace("category", "gathering")
            node = self._interest(graph, profile, (kind, row["term"].replace(" ", "_")), page, row, "links")
            graph.add((node, GKB.first, Literal(row["first"].date())))
            graph.add((node, GKB.last, Literal(row["last"].date())))
            for title in row["categories"]:
                graph.add((page, SKOS.broader, self._page(graph, "category", {"term": title, "wikidata": None})))
            for post in row["examples"]:
                self._quote(graph, profile, post, node, page)

    def _page(self, graph: Graph, kind: str, row: Row) -> URIRef:
        """An article or a category, by its own IRI where its wiki has an address; or a phrase."""
        title, address = "Category:" * (kind == "category") + row["term"], credit.wiki_address(self._wiki)
        if row.get("hashed") or kind == "phrase" or not (address or self._in_dbpedia):
            node = self.iri(kind, row["term"].replace(" ", "_"))
        else:
            node = URIRef(page_iri(title, address) if address and not self._in_dbpedia else page_iri(title))
        same = URIRef(_WIKIDATA + quote(row["wikidata"])) if row["wikidata"] else None
        _add(graph, node, SKOS.Concept, {SKOS.prefLabel: Literal(row["term"]), SKOS.exactMatch: same})
        if address and credit.is_wikipedia(address) and kind != "phrase" and not row.get("hashed"):
            _credit(graph, node, address, credit.WIKIPEDIA_CREDIT, credit.WIKIPEDIA_LICENCE)
        return node

    def _quote(self, graph: Graph, profile: Profile, post: Row, interest: URIRef, subject: URIRef) -> None:
        node = self.iri("user", profile.user, "post", post["key"])
        facts = {
            SIOC.content: Literal(post["text"]),
            DCTERMS.created: Literal(datetime.fromtimestamp(post["time"] / 1000, UTC)),
            FOAF.maker: self.iri("user", profile.user),
            SIOC.topic: subject,
        }
        _add(graph, node, SIOC.Post, facts)
        graph.add((interest, WI.evidence, node))

    def _interest(
        self, graph: Graph, profile: Profile, path: tuple[str, str], subject: Node, row: Row, stage: str = "topics"
    ) -> URIRef:
        node = self.iri("user", profile.user, "interest", *path)
        facts = {WI.topic: subject, GKB.kind: Literal(path[0]), GKB.posts: Literal(row["posts"])}
        _add(graph, node, WI.WeightedInterest, facts)
        self._weigh(graph, node, row["weight"], self._activity(graph, profile, stage))
        graph.add((self.iri("user", profile.user), WI.preference, node))
        return node

    def _weigh(self, graph: Graph, node: URIRef, value: float, activity: URIRef) -> None:
        weight, scale = URIRef(f"{node}/weight"), self.iri("scale")
        _add(graph, scale, WO.Scale, {WO.min_weight: _decimal(0), WO.max_weight: _decimal(1)})
        _add(graph, weight, WO.Weight, {WO.weight_value: _decimal(value), WO.scale: scale})
        graph.add((node, WO.weight, weight))
        graph.add((node, PROV.wasGeneratedBy, activity))

    def _theme(self, graph: Graph, profile: Profile, theme: Row) -> None:
        """Each concept is a weighted word that applies in the theme's context."""
        path = ("theme", theme["context"], str(theme["rank"]))
        context = self.iri("user", profile.user, *path)
        facts = {
            GKB.facets: Literal(theme["context"]),
            GKB.rank: Literal(theme["rank"]),
            GKB.posts: Literal(theme["posts"]),
        }
        _add(graph, context, GKB.Context, facts)
        for hours in theme["hours"] or ():
            graph.add((context, GKB.hours, Literal(hours)))
        for row in theme["terms"]:
            term = self.iri(row["facet"], row["term"])
            _add(graph, term, SKOS.Concept, {SKOS.prefLabel: Literal(row["term"]), GKB.facet: Literal(row["facet"])})
            if row["facet"] == "concept":
                node = self.iri("user", profile.user, *path, row["term"])
                _add(graph, node, GKB.ThemeWord, {GKB.word: term, GKB.context: context})
                self._weigh(graph, node, row["weight"], self._activity(graph, profile, "concepts"))
                graph.add((self.iri("user", profile.user), GKB.themeWord, node))
            else:
                graph.add((context, GKB.involves, term))

    def _topic(self, graph: Graph, name: str) -> URIRef:
        topic = self._topics[name]
        scheme, node = self.iri("topics", topic["set"]), self.iri("topics", topic["set"], name)
        _add(graph, scheme, SKOS.ConceptScheme, {SKOS.prefLabel: Literal(topic["set"]), SKOS.hasTopConcept: node})
        _add(graph, node, SKOS.Concept, {SKOS.prefLabel: Literal(name), SKOS.inScheme: scheme})
        for anchor in topic["anchors"]:
            # The anchors of the built-in sets are English Wikipedia's categories, whichever wiki is loaded.
            if self._in_dbpedia or anchor in _built_in_anchors(topic["set"]):
                graph.add((node, SKOS.closeMatch, URIRef(category_iri(anchor))))
        return node

    def _place(self, graph: Graph, profile: Profile, place: Row) -> None:
        node = self.iri("user", profile.user, "place", place["place"])
        if place["lat"] is not None:
            _locate(graph, node, f"POINT({_digits(place['lon'])} {_digits(place['lat'])})")
        if place["osm"]:
            source = f"https://www.openstreetmap.org/{place['osm']}"
            _credit(graph, node, source, credit.MAP_CREDIT, credit.MAP_LICENCE)
        if place["locality"] or place["country"]:
            _credit(graph, node, credit.GEONAMES, credit.GEONAMES_CREDIT, credit.GEONAMES_LICENCE)
        facts: dict[URIRef, Node | None] = {
            RDFS.label: _text(place["name"]),
            GKB.role: _text(place["role"]),
            GKB.placeKind: _text(place["kind"]),
            GKB.locality: _text(place["locality"]),
            GKB.country: _text(place["country"]),
            GKB.areaMetres: _decimal(place["area_m"]),
            GKB.intensitySeconds: Literal(place["intensity_s"]),
            GKB.frequency: Literal(place["frequency"]),
            GKB.important: Literal(place["important"]),
            PROV.wasGeneratedBy: self._activity(graph, profile, "places"),
        }
        _add(graph, node, GKB.Place, facts)
        graph.add((node, RDF.type, GEO.Feature))
        graph.add((self.iri("user", profile.user), GKB.visited, node))

    def _leg(self, graph: Graph, profile: Profile, leg: Row) -> None:
        trip = self.iri("user", profile.user, "trip", leg["trip"])
        ends = {
            GKB[end]: leg[end] and self.iri("user", profile.user, "place", leg[end])
            for end in ("origin", "destination")
        }
        _add(graph, trip, GKB.Trip, ends | {PROV.wasGeneratedBy: self._activity(graph, profile, "trips")})
        graph.add((self.iri("user", profile.user), GKB.travelled, trip))
        node = URIRef(f"{trip}/{leg['start']:%Y%m%dT%H%M%S}")
        times = {GKB.start: Literal(leg["start"]), GKB.end: Literal(leg["end"])}
        _add(
            graph,
            node,
            GKB.Leg,
            times | {GKB.mode: Literal(leg["mode"]), GKB.distanceMetres: Literal(leg["distance_m"])},
        )
        _locate(graph, node, leg["wkt"])
        graph.add((trip, GKB.leg, node))

    def _activity(self, graph: Graph, profile: Profile, stage: str) -> URIRef:
        settings = dict(profile.settings[stage])
        if "model" in settings and PurePath(settings["model"]).is_absolute():
            settings["model"] = PurePath(settings["model"]).name
        text = json.dumps(settings, sort_keys=True)
        node, agent = self.iri("user", profile.user, "analysis", stage, key_of(text)[:8]), self.iri("software")
        source = self.iri("user", profile.user, "locations" if stage in ("places", "trips") else "posts")
        _add(graph, agent, PROV.SoftwareAgent, {RDFS.label: Literal("graphkb")})
        _add(graph, source, PROV.Entity, {PROV.wasAttributedTo: self.iri("user", profile.user)})
        facts = {GKB.stage: Literal(stage), GKB.settings: Literal(text), PROV.wasAssociatedWith: agent}
        _add(graph, node, PROV.Activity, facts | {PROV.used: source})
        return node


@cache
def _built_in_anchors(name: str) -> set[str]:
    return {title for topic in load_topic_set(name).topics for title in topic.categories} if name in BUILT_IN else set()


def _add(graph: Graph, subject: URIRef, kind: URIRef, facts: "dict[URIRef, Any]") -> None:
    graph.add((subject, RDF.type, kind))
    for predicate, value in facts.items():
        if value is not None:
            graph.add((subject, predicate, value))


def _credit(graph: Graph, node: URIRef, source: str, rights: str, licence: str) -> None:
    _add(graph, URIRef(source), PROV.Entity, {DCTERMS.rights: Literal(rights), DCTERMS.license: URIRef(licence)})
    graph.add((node, PROV.wasDerivedFrom, URIRef(source)))


def _locate(graph: Graph, feature: URIRef, wkt: str) -> None:
    geometry = URIRef(f"{feature}/geometry")
    _add(graph, geometry, GEO.Geometry, {GEO.asWKT: Literal(wkt, datatype=GEO.wktLiteral)})
    graph.add((feature, GEO.hasGeometry, geometry))


def _text(value: str | None) -> Literal | None:
    return None if value is None else Literal(value)


def _digits(value: float) -> str:
    return format(Decimal(str(float(value))), "f")


def _decimal(value: float) -> Literal:
    """A Python float would become an xsd:double."""
    return Literal(_digits(value), datatype=XSD.decimal)
