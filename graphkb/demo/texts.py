"""The words of the invented posts, of which no two are the same."""

import re
from itertools import product

import numpy as np

from graphkb.core.types import Row


class Texts:
    """Deals out each wording of the themes' lines once. A writer uses all of a theme's lines before one comes again."""

    def __init__(self, themes: Row, random: np.random.Generator) -> None:
        self._themes, self._random = themes, random
        self._left = {
            line: random.permutation(_wordings(line)).tolist() for theme in themes.values() for line in theme["lines"]
        }
        self._turns: dict[tuple[str, str], list[str]] = {}

    def write(self, writer: str, theme: str) -> str:
        """Return a new text on a theme, often with one of its tags and now and then with a link."""
        random, lines, tags = self._random, self._themes[theme]["lines"], self._themes[theme]["tags"]
        turn = [line for line in self._turns.get((writer, theme), ()) if self._left[line]]
        turn = turn or random.permutation([line for line in lines if self._left[line]]).tolist()
        text: str = self._left[turn.pop()].pop()
        self._turns[writer, theme] = turn
        if tags and random.random() < 0.6:
            text += f" {random.choice(tags, p=[0.7, 0.3])}"
        if tags and random.random() < 0.1:
            text += f" https://example.org/{theme}/{random.integers(1, 4)}"
        return text


def _wordings(line: str) -> list[str]:
    return ["".join(parts) for parts in product(*(part.split("|") for part in re.split("[{}]", line)))]
