"""What the invented people listen to on their way to work, and what they watch in the evening."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from graphkb.core.types import Row
from graphkb.demo.cohort import Life, iso

_SONG_S, _VIDEO_S = 210, 540


def activity_of(life: Life, random: np.random.Generator) -> Iterator[Row]:
    """Yield one person's actions. They watch what they write about, and one thing that they never mention."""
    world, own = life.world["activity"], {"user": life.name}
    artists = [life.person["plays"]] * 3 + [str(random.choice(sorted(world["songs"])))]
    themes = [*life.person["leisure"], str(random.choice(sorted(world["videos"].keys() - set(life.person["leisure"]))))]
    for left, reached in pairwise(life.stops):
        if reached.place == "work":
            artist = artists[random.integers(len(artists))]
            for start in np.arange(left.end, reached.start + 600, _SONG_S + 5):
                song = {"title": str(random.choice(world["songs"][artist])), "creator": artist, "duration_s": _SONG_S}
                yield own | {"time": iso(start), "action": "listen", "source": "spotify", **song}
        elif "home" in reached.place:
            channel, *titles = world["videos"][themes[random.integers(len(themes))]]
            for number, title in enumerate(random.permutation(titles)[: random.integers(3)].tolist()):
                video = {"title": title, "creator": channel, "duration_s": _VIDEO_S}
                yield own | {
                    "time": iso(reached.start + 3600 + 600 * number),
                    "action": "watch",
                    "source": "youtube",
                    **video,
                }
