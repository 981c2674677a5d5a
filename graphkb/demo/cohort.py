"""Six weeks in the lives of the invented people: where they go, and what they write there."""

from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from graphkb.core.types import Row
from graphkb.demo.texts import Texts
from graphkb.demo.town import Town
from graphkb.demo.tracks import Stop, metres_along

FIRST_DAY = date(2025, 3, 3)
DAYS = 42
_CONVERSATIONS = 10
_WALK_M, _WALK_M_S = 1500, 1.4
"""Everyone walks so far, at this speed."""


def iso(seconds: float) -> str:
    """Spell seconds since 1970 as an ISO time in UTC."""
    return datetime.fromtimestamp(round(seconds), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass
class Life:
    """The stops, posts and check-ins of one invented person."""

    name: str
    person: Row
    world: Row
    town: Town
    texts: Texts
    random: np.random.Generator
    stops: list[Stop] = field(default_factory=list)
    posts: list[Row] = field(default_factory=list)
    checkins: list[Row] = field(default_factory=list)

    @property
    def friends(self) -> list[str]:
        """The others, once for each pastime or trade that they share with this person."""
        themes = {name: {each["work"], *each["leisure"]} for name, each in self.world["people"].items()}
        return [name for name in themes if name != self.name for _ in themes[name] & themes[self.name]]

    def live(self) -> None:
        """Fill in the stops, posts and check-ins, day by day."""
        names = ["home", "work", "shop", "haunt", "new home", "outing"]
        turn = self.random.uniform(0, 2 * np.pi)
        self._spots = {
            name: self.town.address(reach * np.cos(turn + index), reach * np.sin(turn + index))
            for index, (name, reach) in enumerate(zip(names, self.random.uniform(900, 2600, len(names)), strict=True))
        }
        self._zone = ZoneInfo(self.world["cities"][self.person["city"]]["zone"])
        self.stops.append(Stop("home", *self._spots["home"], self._moment(0, 0), self._moment(0, 0)))
        for day in range(DAYS):
            self._day(day)
        self._leave(self._moment(DAYS, 6))
        for stop in self.stops:
            self._write_at(stop)

    def _moment(self, day: int, hour: float) -> float:
        midnight = datetime.combine(FIRST_DAY + timedelta(day), datetime.min.time(), self._zone)
        return (midnight + timedelta(hours=hour)).timestamp()

    def _day(self, day: int) -> None:
        plan = []
        if day % 7 < 5:
            hour = 5.0 if self.person.get("early") else 8.3
            plan = [("work", 8.0)] + [("shop", 0.6)] * (day % 7 in (0, 3)) + [("haunt", 2.2)] * (day % 7 in (1, 4))
        else:
            hour = 10.5
            plan = [("haunt", 2.5)] if day % 7 == 5 else [("outing", 3.0)] * (day == 20)
        if not plan:
            return
        leaves = self._moment(day, hour + self.random.normal(0, 0.15))
        for place, hours in [*plan, ("new home" if self.person.get("moves") and day >= DAYS // 2 else "home", 0.0)]:
            self._leave(leaves)
            start, end = self._spots[self.stops[-1].place], self._spots[place]
            metres = metres_along([start, *(way := self.town.way(start, end)), end])[-1]
            speed = (_WALK_M_S if metres <= _WALK_M else self.person["speed"]) * self.random.uniform(0.9, 1.1)
            arrives = leaves + metres / speed
            self.stops.append(Stop(place, *end, arrives, arrives, way))
            leaves = arrives + hours * 3600 * self.random.uniform(0.95, 1.05)

    def _leave(self, moment: float) -> None:
        self.stops[-1] = replace(self.stops[-1], end=moment)

    def _write_at(self, stop: Stop) -> None:
        first, second = self.person["leisure"]
        if stop.place == "haunt" and self.random.random() < 0.6:
            where = {"venue": self.person["haunt"], "lat": round(stop.lat, 6), "lon": round(stop.lon, 6)}
            self.checkins.append({"user": self.name, "time": iso(stop.start + 300), **where})
        # The second pastime takes over from the first as the weeks pass.
        late = (stop.start - self._moment(0, 0)) / (DAYS * 86400)
        for _ in range(self.random.poisson({"work": 1.8, "shop": 0.1}.get(stop.place, 1.6))):
            pastime = second if "home" in stop.place and self.random.random() < 0.2 + 0.7 * late else first
            moment = self.random.uniform(
                stop.start, min(stop.end, stop.start + (8 if stop.place == "work" else 4) * 3600)
            )
            idle = "chatter" if self.random.random() < 0.1 else pastime
            self._post(self.person["work"] if stop.place == "work" else idle, moment)

    def _post(self, theme: str, moment: float) -> None:
        text, other = self.texts.write(self.name, theme), self.random.choice(self.friends)
        luck = self.random.random()
        text = f"RT @{other}: {text}" if luck < 0.04 else f"{text} @{other}" if luck < 0.1 else text
        source, public = "mastodon" if self.random.random() < 0.7 else "bluesky", self.random.random() > 0.03
        post = {"id": f"{self.name}-{len(self.posts) + 1}", "user": self.name, "time": iso(moment), "text": text}
        self.posts.append(post | {"source": source, "public": bool(public)})


def converse(lives: list[Life], random: np.random.Generator) -> None:
    """Let people reply to their friends, and be answered in turn."""
    originals = {
        life.name: [post for post in life.posts if post["public"] and "@" not in post["text"]] for life in lives
    }
    for life in lives:
        friends = [other for name in life.friends for other in lives if other.name == name]
        for _ in range(_CONVERSATIONS):
            speakers = [life, friend := friends[random.integers(len(friends))]]
            parent = originals[friend.name][random.integers(len(originals[friend.name]) - 5)]
            for turn in range(random.geometric(0.6)):
                speaker, moment = (
                    speakers[turn % 2],
                    datetime.fromisoformat(parent["time"]).timestamp() + random.uniform(60, 3600),
                )
                parent = parent | {
                    "id": f"{speaker.name}-{len(speaker.posts) + 1}",
                    "user": speaker.name,
                    "time": iso(moment),
                    "text": f"@{parent['user']} {speaker.texts.write(speaker.name, 'answers')}",
                    "reply_to": parent["id"],
                }
                speaker.posts.append(parent)
